<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { Priority } from '../../src/domain/issues/issue';
  import { ISSUES_PER_PAGE, isInProgress, type IssueQuery } from '../../src/domain/issues/list';
  import type { ScreenOf } from '../../src/protocol/panel';
  import { counted } from '../../src/domain/text';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { capitalised } from '../format';
  import { send } from '../host.svelte';
  import Filters from './Filters.svelte';
  import Rows from './Rows.svelte';

  let { screen }: { screen: ScreenOf<'issues'> } = $props();

  const { rows, query, total } = $derived(screen);
  const selected = new SvelteSet<string>();
  // Only what can be seen is acted on.
  const chosen = $derived(rows.filter(({ id }) => selected.has(id)));
  const queueable = $derived(chosen.filter(({ status, job }) => status === 'open' && !isInProgress(job)));
  const end = $derived(query.offset + rows.length);

  const idsOf = (some: typeof rows) => some.map(({ id }) => id);
  const ask = (changes: Partial<IssueQuery>) => send('queryIssues', { ...query, offset: 0, ...changes });

  async function queue() {
    if (await send('queueIssues', { ids: idsOf(queueable) })) selected.clear();
  }
</script>

<div class="stack">
  <header class="row">
    <div class="stack tight grow">
      <p class="muted small">{screen.repository}</p>
      <h1>Issues</h1>
    </div>
    <Button onclick={() => send('importIssues', {})}>Import…</Button>
  </header>

  <Filters {screen} {ask} />

  <div class="row actions">
    <Button primary disabled={queueable.length === 0} onclick={queue}>
      Queue {queueable.length > 0 ? counted(queueable.length, 'Issue') : 'Issues'}
    </Button>
    {#if chosen.length > 0}
      <div class="row" role="group" aria-label="Set priority">
        <span class="muted" aria-hidden="true">Set priority</span>
        {#each Priority.options as priority (priority)}
          <Button onclick={() => send('prioritiseIssues', { ids: idsOf(chosen), priority })}>
            {capitalised(priority)}
          </Button>
        {/each}
      </div>
    {/if}
    <div class="row pages">
      <span class="muted" role="status">
        {total > rows.length
          ? `${(query.offset + 1).toLocaleString('en')}–${end.toLocaleString('en')} of `
          : ''}{counted(total, 'issue')}
      </span>
      {#if total > rows.length}
        <IconButton
          icon="chevron-left"
          label="Previous page"
          disabled={query.offset === 0}
          onclick={() => ask({ offset: Math.max(0, query.offset - ISSUES_PER_PAGE) })}
        />
        <IconButton
          icon="chevron-right"
          label="Next page"
          disabled={end >= total}
          onclick={() => ask({ offset: end })}
        />
      {/if}
    </div>
  </div>

  {#if rows.length > 0}
    <Rows {screen} {selected} {ask} />
  {:else}
    <p class="muted">No issue matches. Change the filters, or import issues from a file.</p>
  {/if}
</div>

<style>
  .actions {
    position: sticky;
    top: 0;
    z-index: 1;
    padding-block: 6px;
    background: var(--vscode-editor-background);
  }

  .pages {
    margin-inline-start: auto;
  }
</style>
