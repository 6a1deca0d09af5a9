<script lang="ts">
  import type { Decision } from '../../../src/domain/job/job';
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { ShownHunk } from '../../../src/protocol/shown-change';
  import Icon from '../../controls/Icon.svelte';
  import IconButton from '../../controls/IconButton.svelte';
  import { capitalised } from '../../format';
  import { send } from '../../host.svelte';
  import { unneededHunks } from '../proof/status';
  import HunkDiff from '../diff/HunkDiff.svelte';
  import RequestChanges from './RequestChanges.svelte';

  let { view, hunk }: { view: ShownJob; hunk: ShownHunk } = $props();

  const { job, actions } = $derived(view);
  const decision = $derived(job.decisions[hunk.id]);
  const name = $derived(`hunk at line ${hunk.offset + 1}`);
  let requesting = $state(false);
  let bar = $state<HTMLElement>();

  /** The button that was pressed is about to disappear, and the first one stays. */
  const keepFocus = () => bar?.querySelector('button')?.focus();

  async function decide(next: Decision | null) {
    keepFocus();
    await send('decide', { hunkIds: [hunk.id], decision: next });
  }
</script>

<div class="hunk">
  <div class="bar small" bind:this={bar}>
    <span class="muted">Line {hunk.offset + 1}</span>
    {#if decision}
      <Icon {...decision === 'accepted' ? { name: 'check', tone: 'good' } : { name: 'circle-slash' }} />
      <span>{capitalised(decision)}</span>
    {/if}
    <span class="grow">
      {#if unneededHunks(view)?.includes(hunk.id)}
        <span class="marked"><Icon name="beaker" tone="warning" />No test needs this</span>
      {/if}
    </span>
    <span class="toolbar">
      <IconButton
        icon="go-to-file"
        label="Open {name}"
        onclick={() => send('showHunk', { hunkId: hunk.id })}
      />
      {#if !decision && actions.includes('requestChanges')}
        <IconButton
          icon="comment"
          label="Request changes to {name}"
          pressed={requesting}
          onclick={() => (requesting = !requesting)}
        />
      {/if}
      {#if actions.includes('decide')}
        {#if decision}
          <IconButton icon="discard" label="Reopen {name}" onclick={() => decide(null)} />
        {:else}
          <IconButton icon="check" label="Accept {name}" onclick={() => decide('accepted')} />
          <IconButton icon="close" label="Reject {name}" onclick={() => decide('rejected')} />
        {/if}
      {/if}
    </span>
  </div>
  {#if !decision}
    <HunkDiff {hunk} />
    {#if requesting}
      <div class="request">
        <RequestChanges {job} hunkId={hunk.id} onclose={() => ((requesting = false), keepFocus())} />
      </div>
    {/if}
  {/if}
</div>

<style>
  .bar {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 28px;
    padding: 0 4px 0 8px;
    border-top: 1px solid var(--line);
  }

  .muted {
    margin-inline-end: 6px;
  }

  .hunk:not(:hover, :focus-within) {
    --toolbar-opacity: 0;
  }

  .request {
    padding: 8px;
  }
</style>
