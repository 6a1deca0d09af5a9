<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { Proof } from '../../../src/domain/proof/proof';
  import { counted } from '../../../src/domain/text';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import ProofFrame from './ProofFrame.svelte';
  import Stale from './Stale.svelte';
  import { isStale, unneededHunks } from './standing';

  let { view, proof }: { view: ShownJob; proof: Proof } = $props();

  const { actions } = $derived(view);
  const stale = $derived(isStale(view));
  const unneeded = $derived(unneededHunks(view));
</script>

<ProofFrame {view} {proof} {stale}>
  {#snippet whyStale()}<Stale {view} />{/snippet}
  {#if unneeded}
    <p role="status">
      {unneeded.length > 0
        ? `The result is the same without ${counted(unneeded.length, 'hunk')}, marked below.`
        : 'The tests need every hunk of the code.'}
    </p>
  {/if}
  {#if !stale && actions.includes('reprove')}
    <div class="row">
      <Button onclick={() => act({ type: 'reprove' })}>
        {proof.runs.length > 0 ? 'Rerun Tests' : 'Run Tests'}
      </Button>
      {#if proof.runs.length > 0}
        <Button onclick={() => act({ type: 'reprove', fullSuite: true })}>Run Full Suite</Button>
      {/if}
      {#if !unneeded && !view.job.testsFor && actions.includes('checkNeeded')}
        <Button onclick={() => act({ type: 'checkNeeded' })}>Find Unneeded Hunks</Button>
      {/if}
    </div>
  {/if}
</ProofFrame>
