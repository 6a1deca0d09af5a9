<script lang="ts">
  import type { Hunk } from '../../../src/domain/hunks/hunk';
  import type { Decision } from '../../../src/domain/job/job';
  import type { ShownJob } from '../../../src/protocol/panel';
  import Icon from '../../controls/Icon.svelte';
  import IconButton from '../../controls/IconButton.svelte';
  import { capitalised } from '../../format';
  import { send } from '../../host.svelte';
  import { unneededHunks } from '../proof/standing';
  import HunkLines from './HunkLines.svelte';
  import RequestChanges from './RequestChanges.svelte';

  let { view, hunk }: { view: ShownJob; hunk: Hunk } = $props();

  const { job, actions } = $derived(view);
  const decision = $derived(job.decisions[hunk.id]);
  const name = $derived(`hunk at line ${hunk.offset + 1}`);
  let requesting = $state(false);
  let link: HTMLElement;

  async function decide(next: Decision | null) {
    // The button that was pressed is about to go.
    link.focus();
    await send('decide', { hunkIds: [hunk.id], decision: next });
  }
</script>

<div class="bar small">
  <button type="button" class="link" bind:this={link} onclick={() => send('showHunk', { hunkId: hunk.id })}>
    Line {hunk.offset + 1}
  </button>
  <span class="grow">
    {#if unneededHunks(view)?.includes(hunk.id)}
      <span class="marked unneeded"><Icon name="beaker" tone="warning" />No test needs this</span>
    {/if}
  </span>
  {#if decision}
    <Icon {...decision === 'accepted' ? { name: 'check', tone: 'good' } : { name: 'circle-slash' }} />
    <span>{capitalised(decision)}</span>
  {/if}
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
</div>
{#if !decision}
  <HunkLines {hunk} />
  {#if requesting}<div class="request"><RequestChanges {job} hunkId={hunk.id} /></div>{/if}
{/if}

<style>
  .bar {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 28px;
    padding: 0 4px 0 8px;
    border-top: 1px solid var(--line);
  }

  .unneeded {
    margin-inline-start: 6px;
  }

  .request {
    padding: 8px;
  }
</style>
