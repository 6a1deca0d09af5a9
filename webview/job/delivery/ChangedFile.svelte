<script lang="ts">
  import type { Decision } from '../../../src/domain/job/job';
  import type { ShownJob } from '../../../src/protocol/panel';
  import Icon from '../../controls/Icon.svelte';
  import IconButton from '../../controls/IconButton.svelte';
  import { facts } from '../../format';
  import { send } from '../../host.svelte';
  import { FILE_ACTIONS } from '../labels';
  import HunkRow from './HunkRow.svelte';

  let { view, change }: { view: ShownJob; change: ShownJob['changes'][number] } = $props();

  const { path, action, hunks } = $derived(change);
  const total = (side: 'added' | 'removed') => hunks.reduce((sum, hunk) => sum + hunk[side].length, 0);
  const hunkIds = $derived(hunks.map(({ id }) => id).filter((id) => !view.job.decisions[id]));
  let file: HTMLElement;

  async function decide(decision: Decision) {
    // The button that was pressed is about to disappear.
    file.querySelector<HTMLElement>('.hunk button')?.focus();
    await send('decide', { hunkIds, decision });
  }
</script>

<div class="file" role="group" aria-label={path} bind:this={file}>
  <div class="heading">
    <Icon {...FILE_ACTIONS[action].mark} />
    <div class="row grow">
      <h3>{path}</h3>
      <span class="muted small">
        {facts(action !== 'change' && FILE_ACTIONS[action].text, `+${total('added')} −${total('removed')}`)}
      </span>
    </div>
    {#if hunkIds.length > 1 && view.actions.includes('decide')}
      <span class="toolbar">
        <IconButton icon="check-all" label="Accept {path}" onclick={() => decide('accepted')} />
        <IconButton icon="close-all" label="Reject {path}" onclick={() => decide('rejected')} />
      </span>
    {/if}
  </div>
  {#each hunks as hunk (hunk.id)}<HunkRow {view} {hunk} />{/each}
</div>

<style>
  .file {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .file:not(:hover, :focus-within) {
    --toolbar-opacity: 0;
  }

  .heading {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 30px;
    padding: 2px 4px 2px 8px;
    background: var(--vscode-editorWidget-background);
  }
</style>
