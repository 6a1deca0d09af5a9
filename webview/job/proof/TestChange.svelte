<script lang="ts">
  import type { TestChange } from '../../../src/domain/proof/ledger';
  import { coderReasonsFor } from '../../../src/domain/proof/outdated';
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { Proof } from '../../../src/domain/proof/proof';
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import { act, send } from '../../host.svelte';
  import Words from '../../parts/Words.svelte';
  import TestChangeFiles from './TestChangeFiles.svelte';

  interface Props {
    /** Absent for the user's own change, which has no coder to send it back to. */
    view?: ShownJob;
    proof: Proof;
    change: TestChange;
    /** It is the next one to decide. */
    primary?: boolean;
  }
  let { view, proof, change, primary }: Props = $props();

  const TITLES: Record<TestChange['kind'], [one: string, several: string]> = {
    rewritten: ['Rewritten test', 'Rewritten tests'],
    skipped: ['Skipped test', 'Skipped tests'],
    gone: ['Removed test', 'Removed tests'],
    weakened: ['Weakened check', 'Weakened checks'],
  };
  const { id, kind, paths, tests, reason, accepted } = $derived(change);
  const opinions = $derived(view ? coderReasonsFor(view.job.work, change) : []);
  const title = $derived(TITLES[kind][tests.length > 1 ? 1 : 0]);
  const mayDecide = $derived(!accepted && (view?.actions.includes('acceptTestChanges') ?? true));
  const accept = () =>
    view ? act({ type: 'acceptTestChanges', ids: [id] }) : send('acceptTestChange', { id });
</script>

<div class="stack" role="group" aria-label={title}>
  <div class="marked">
    <Icon name={accepted ? 'check' : 'request-changes'} tone={accepted ? 'muted' : 'warning'} />
    <div class="grow">
      <h4>{title}</h4>
      {#if !proof.reason.includes(reason)}<p class="prose"><Words text={reason} /></p>{/if}
      {#each opinions as text (text)}
        <p class="prose"><span class="muted">Outdated, in the coder’s opinion:</span> <Words {text} /></p>
      {/each}
    </div>
  </div>
  {#if paths.length > 0}<TestChangeFiles {id} />{/if}
  {#if mayDecide || paths.length > 0}
    <div class="row">
      {#if mayDecide}
        <Button {primary} onclick={accept}>Accept</Button>
        {#if view}<Button onclick={() => act({ type: 'refuseTestChanges', ids: [id] })}>Reject</Button>{/if}
      {/if}
      {#if paths.length > 0}<Button link onclick={() => send('diffTestChange', { id })}>
          Open Diff
        </Button>{/if}
    </div>
  {/if}
  {#if mayDecide}
    <p class="muted small">
      Accepting updates the verdict, not your files.
      {#if view}Rejecting restores the old version and sends the job back to the coder.{/if}
    </p>
  {/if}
</div>
