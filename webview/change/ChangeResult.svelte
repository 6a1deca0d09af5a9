<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import { listed } from '../../src/domain/text';
  import { openTestChanges } from '../../src/domain/proof/verdict';
  import Button from '../controls/Button.svelte';
  import { send } from '../host.svelte';
  import ProofFrame from '../job/proof/ProofFrame.svelte';
  import DiffRisks from '../job/risks/DiffRisks.svelte';

  let { result }: { result: NonNullable<ScreenOf<'change'>['result']> } = $props();

  const { proof, risks, isStale, untestedPaths } = $derived(result);
  const hasGaps = $derived(proof.strength?.level === 'weak' && proof.result !== 'failed');
  const proveAgain = { label: 'Prove Again', run: () => send('proveAgain', {}) };
  const writeTests = { label: 'Write Missing Tests', run: () => send('writeMissingTests', {}) };
  // A changed test has its own primary button.
  const next = $derived.by(() => {
    if (isStale) return proveAgain;
    return hasGaps && openTestChanges(proof).length === 0 ? writeTests : undefined;
  });

  // The button that led here has gone with its card, so the focus moves to the result.
  function catchFocus(element: HTMLElement) {
    if (document.hasFocus() && document.activeElement === document.body)
      element.focus({ preventScroll: true });
  }
</script>

<div class="stack" tabindex="-1" {@attach catchFocus}>
  {#if next}<div><Button primary onclick={next.run}>{next.label}</Button></div>{/if}
  <ProofFrame
    {proof}
    whyStale={isStale
      ? `This result is out of date. The tests ran on other versions of ${listed(untestedPaths) || 'your files'}.`
      : undefined}
    menu={[[next !== proveAgain && proveAgain, hasGaps && !isStale && next !== writeTests && writeTests]]}
  />
  <DiffRisks {risks} />
</div>
