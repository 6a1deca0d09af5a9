<script lang="ts">
  import type { ShownJob } from '../../../src/domain/panel';
  import type { Proof } from '../../../src/domain/proof';
  import { testsNeedingAttention } from '../../../src/domain/proof-summary';
  import { counted } from '../../../src/domain/text';
  import { openTestChanges } from '../../../src/domain/verdict';
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import { act } from '../../host.svelte';
  import Notices from '../../parts/Notices.svelte';
  import Words from '../../parts/Words.svelte';
  import Attention from './Attention.svelte';
  import Details from './Details.svelte';
  import Reproduction from './Reproduction.svelte';
  import Stale from './Stale.svelte';
  import { isStale, RESULTS, standingOf, tallyOf, unneededHunks } from './standing';
  import TestChange from './TestChange.svelte';
  import Tests from './Tests.svelte';

  let { view, proof }: { view: ShownJob; proof: Proof } = $props();

  const SHOWN_REPRODUCTIONS = 3;

  const { actions, attempts } = $derived(view);
  const { text: title, mark } = $derived(standingOf(view, proof));
  const stale = $derived(isStale(view));
  const unneeded = $derived(unneededHunks(view));
  // The reproduction is what Proven rests on, so the first of its tests stay in view even when they pass.
  const unfolded = $derived([
    ...new Set([
      ...testsNeedingAttention(proof),
      ...proof.tests.filter(({ part }) => part === 'reproduction').slice(0, SHOWN_REPRODUCTIONS),
    ]),
  ]);
  const lastRun = $derived(attempts.findLast(({ cursor }) => ['verify', 'recheck'].includes(cursor.stage)));
</script>

<section class={['stack', { stale }]} style:--tone="var(--{mark.tone})" aria-label="Proof">
  <div class="stack tight">
    <div class="row" role="status">
      <h3><Icon {...mark} />{title}</h3>
      <span class="muted small">
        {stale ? `was: ${RESULTS[proof.result].text.toLowerCase()}` : tallyOf(proof)}
      </span>
    </div>
    {#if stale}<Stale {view} />{:else}<p class="prose"><Words text={proof.reason} /></p>{/if}
  </div>
  {#if !stale}
    {#each openTestChanges(proof) as change (change.id)}<TestChange {view} {change} />{/each}
  {/if}
  <Attention {proof} />
  <Notices notices={lastRun?.notices ?? []} />
  <div class="evidence stack">
    <Tests tests={unfolded} />
    <Reproduction {view} />
    <Details {view} {proof} tests={proof.tests.filter((test) => !unfolded.includes(test))} />
  </div>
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
      {#if !unneeded && actions.includes('checkNeeded')}
        <Button onclick={() => act({ type: 'checkNeeded' })}>Find Unneeded Hunks</Button>
      {/if}
    </div>
  {/if}
</section>

<style>
  section {
    padding: 10px clamp(8px, 2vw, 12px) 12px;
    border: 1px solid var(--line);
    border-inline-start: 3px solid var(--tone);
    border-radius: var(--radius);
  }

  h3 {
    display: flex;
    align-items: center;
    gap: 6px;
    font-size: 1.077em;
  }

  .evidence:not(:has(:global(p, table, details))) {
    display: none;
  }

  .stale {
    border-color: var(--tone);
  }

  /* No green tick may vouch for code that was not tested. */
  .stale .evidence {
    --good: var(--muted);
    --bad: var(--muted);

    padding-top: 8px;
    border-top: 1px dashed var(--line);
  }
</style>
