<script lang="ts">
  import type { ProvenTest } from '../../../src/domain/proof/proof';
  import { counted } from '../../../src/domain/text';
  import Fold from '../../parts/Fold.svelte';
  import TestTable from './TestTable.svelte';

  let { tests }: { tests: ProvenTest[] } = $props();

  const SHOWN_TESTS = 8;
</script>

{#if tests.length > 0}
  <div>
    <TestTable label="Tests" tests={tests.slice(0, SHOWN_TESTS)} />
    {#if tests.length > SHOWN_TESTS}
      <Fold title={counted(tests.length - SHOWN_TESTS, 'more test')}>
        <TestTable label="More tests" tests={tests.slice(SHOWN_TESTS)} />
      </Fold>
    {/if}
  </div>
{/if}
