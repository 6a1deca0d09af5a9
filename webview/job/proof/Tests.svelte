<script lang="ts">
  import type { Proof } from '../../../src/domain/proof';
  import { counted } from '../../../src/domain/text';
  import Fold from '../../parts/Fold.svelte';
  import TestTable from './TestTable.svelte';

  let { proof }: { proof: Proof } = $props();

  const SHOWN_TESTS = 8;

  const notable = $derived(proof.tests.filter(({ part }) => part !== 'passing'));
  const listed = $derived(proof.tests.filter(({ part }) => part === 'passing'));
  const passing = $derived(proof.passed - notable.filter(({ after }) => after === 'passed').length);
</script>

{#if proof.tests.length > 0}
  <div>
    {#if notable.length > 0}<TestTable label="Tests" tests={notable.slice(0, SHOWN_TESTS)} />{/if}
    {#if notable.length > SHOWN_TESTS}
      <Fold title="{counted(notable.length - SHOWN_TESTS, 'more test')} of note">
        <TestTable label="More tests" tests={notable.slice(SHOWN_TESTS)} />
      </Fold>
    {/if}
    {#if listed.length > 0}
      <Fold title={counted(passing, notable.length > 0 ? 'other passing test' : 'passing test')}>
        <TestTable label="Passing tests" tests={listed} />
        {#if passing > listed.length}<p class="muted small">The first {listed.length} are listed.</p>{/if}
      </Fold>
    {/if}
  </div>
{/if}
