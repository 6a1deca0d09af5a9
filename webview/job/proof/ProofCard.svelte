<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { Proof } from '../../../src/domain/proof/proof';
  import { counted } from '../../../src/domain/text';
  import type { MenuGroup } from '../../controls/Menu.svelte';
  import { act, send } from '../../host.svelte';
  import ProofFrame from './ProofFrame.svelte';
  import { isStale, unneededHunks, whyStale } from './status';

  let { view, proof }: { view: ShownJob; proof: Proof } = $props();

  const { job, actions } = $derived(view);
  const stale = $derived(isStale(view));
  const unneeded = $derived(unneededHunks(view));
  const hasRun = $derived(proof.runs.length > 0);
  const running: MenuGroup = $derived([
    { label: hasRun ? 'Rerun Tests' : 'Run Tests', run: () => act({ type: 'reprove' }) },
    hasRun && { label: 'Run Full Suite', run: () => act({ type: 'reprove', fullSuite: true }) },
    !unneeded &&
      !job.testsFor &&
      actions.includes('checkNeeded') && {
        label: 'Find Unneeded Hunks',
        run: () => act({ type: 'checkNeeded' }),
      },
  ]);
  const reproduction: MenuGroup = [
    { label: 'Edit Reproduction Test', run: () => send('editTest', {}) },
    { label: 'Use Edited Test', run: () => act({ type: 'adoptTest' }) },
    { label: 'Drop Reproduction Test', run: () => act({ type: 'overruleTest' }) },
  ];
</script>

<ProofFrame
  {view}
  {proof}
  whyStale={stale ? whyStale(view) : undefined}
  menu={[
    !stale && actions.includes('reprove') ? running : [],
    actions.includes('adoptTest') ? reproduction : [],
  ]}
>
  {#if unneeded}
    <p role="status">
      {unneeded.length > 0
        ? `The result is the same without ${counted(unneeded.length, 'hunk')}, marked below.`
        : 'The tests need every hunk of the code.'}
    </p>
  {/if}
</ProofFrame>
