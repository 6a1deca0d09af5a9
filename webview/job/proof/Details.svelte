<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { Proof, ProvenTest } from '../../../src/domain/proof/proof';
  import { failingOnBase, leftOut } from '../../../src/domain/proof/summary';
  import { counted, listed } from '../../../src/domain/text';
  import { facts } from '../../format';
  import Fold from '../../parts/Fold.svelte';
  import Words from '../../parts/Words.svelte';
  import Names from './Names.svelte';
  import RunRow from './RunRow.svelte';
  import TestChange from './TestChange.svelte';
  import TestTable from './TestTable.svelte';

  /** `tests` are those that the card does not show unfolded. */
  let { view, proof, tests }: { view?: ShownJob; proof: Proof; tests: ProvenTest[] } = $props();

  const SHOWN_NAMES = 10;

  const accepted = $derived(proof.ledger?.testChanges.filter((change) => change.accepted) ?? []);
  const omitted = $derived(leftOut(proof));
  const omittedCount = $derived(omitted.reduce((sum, { names }) => sum + names.length, 0));
  const oldFailures = $derived(tests.filter(({ part }) => part === 'already-failing'));
  const oldEntries = $derived(
    failingOnBase(proof).filter((name) => !oldFailures.some(({ path }) => path === name)),
  );
  const others = $derived(tests.filter(({ part }) => part !== 'already-failing'));
  const count = (part: ProvenTest['part']) => others.filter((test) => test.part === part).length;
  const unlisted = $derived(proof.passed - proof.tests.filter(({ after }) => after === 'passed').length);
</script>

<div class="details">
  {#if accepted.length > 0}
    <Fold
      title={counted(accepted.length, 'accepted test change')}
      gist={listed(accepted.flatMap((one) => one.tests))}
    >
      {#each accepted as change (change.id)}<TestChange {view} {proof} {change} />{/each}
    </Fold>
  {/if}
  {#if omitted.length > 0}
    <Fold
      title="{omittedCount.toLocaleString('en')} not run"
      gist={omitted.map(({ reason }) => reason).join(' ')}
    >
      {#each omitted as { reason, names } (reason)}
        <div>
          <p class="prose"><Words text={reason} /></p>
          <Names {names} shown={SHOWN_NAMES} />
        </div>
      {/each}
    </Fold>
  {/if}
  {#if oldFailures.length + oldEntries.length > 0}
    <Fold
      title="Failing on the base too"
      gist={listed([...oldFailures.map(({ name }) => name), ...oldEntries])}
    >
      {#if oldFailures.length > 0}<TestTable
          label="Tests that fail on the base too"
          tests={oldFailures}
        />{/if}
      {#if oldEntries.length > 0}<Names names={oldEntries} shown={SHOWN_NAMES} />{/if}
    </Fold>
  {/if}
  {#if others.length > 0}
    <Fold
      title={counted(
        others.length + Math.max(0, unlisted),
        others.length < proof.tests.length ? 'other test' : 'test',
      )}
      gist={facts(
        count('mended') > 0 && `${count('mended')} fixed by the change`,
        count('flaky') > 0 && `${count('flaky')} flaky`,
      )}
    >
      <TestTable label="Other tests" tests={others} />
      {#if unlisted > 0}<p class="muted small">The first {others.length} are listed.</p>{/if}
    </Fold>
  {/if}
  {#if proof.runs.length > 0}
    <Fold title={counted(proof.runs.length, 'run')}>
      <ul aria-label="Runs">
        {#each proof.runs as run, index (`${index} ${run.id}`)}<RunRow {run} />{/each}
      </ul>
    </Fold>
  {/if}
</div>

<style>
  .details:not(:has(*)) {
    display: none;
  }
</style>
