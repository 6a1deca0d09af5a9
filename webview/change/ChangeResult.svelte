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
  const proveAgain = () => send('proveAgain', {});

  // The button that led here has gone with its card, so the keyboard goes on from the result.
  function catchFocus(element: HTMLElement) {
    if (document.hasFocus() && document.activeElement === document.body)
      element.focus({ preventScroll: true });
  }
</script>

<div class="stack" tabindex="-1" {@attach catchFocus}>
  <ProofFrame {proof} stale={isStale}>
    {#snippet whyStale()}
      <div class="stack">
        <p>
          This result is out of date. The tests ran on other versions of {listed(untestedPaths) ||
            'your files'}.
        </p>
        <div class="row"><Button primary onclick={proveAgain}>Prove Again</Button></div>
      </div>
    {/snippet}
    {#if !isStale}
      <div class="row">
        {#if hasGaps}
          <Button primary={openTestChanges(proof).length === 0} onclick={() => send('writeMissingTests', {})}>
            Write Missing Tests
          </Button>
        {/if}
        <Button onclick={proveAgain}>Prove Again</Button>
      </div>
    {/if}
  </ProofFrame>
  <DiffRisks {risks} />
</div>
