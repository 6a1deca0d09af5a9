<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { Proof } from '../../../src/domain/proof/proof';
  import { testsNeedingAttention } from '../../../src/domain/proof/summary';
  import { openTestChanges } from '../../../src/domain/proof/verdict';
  import Icon from '../../controls/Icon.svelte';
  import Menu, { type MenuGroup } from '../../controls/Menu.svelte';
  import Notices from '../../parts/Notices.svelte';
  import Words from '../../parts/Words.svelte';
  import Attention from './Attention.svelte';
  import Details from './Details.svelte';
  import PossibleBugs from './PossibleBugs.svelte';
  import Reproduction from './Reproduction.svelte';
  import { RESULTS, STALE, tallyOf } from './status';
  import Strength from './Strength.svelte';
  import TestChange from './TestChange.svelte';
  import Tests from './Tests.svelte';

  interface Props {
    proof: Proof;
    /** Absent for the user's own change. */
    view?: ShownJob;
    /** Absent while the proof is current. */
    whyStale?: string;
    menu?: MenuGroup[];
    children?: Snippet;
  }
  let { proof, view, whyStale, menu = [], children }: Props = $props();

  const SHOWN_REPRODUCTIONS = 3;

  const stale = $derived(whyStale !== undefined);
  const { text: title, mark } = $derived(stale ? STALE : RESULTS[proof.result]);
  // The reproduction is what Proven rests on, so the first of its tests stay in view even when they pass.
  const unfolded = $derived([
    ...new Set([
      ...testsNeedingAttention(proof),
      ...proof.tests.filter(({ part }) => part === 'reproduction').slice(0, SHOWN_REPRODUCTIONS),
    ]),
  ]);
  const lastRun = $derived(
    view?.attempts.findLast(({ cursor }) => ['verify', 'recheck'].includes(cursor.stage)),
  );
</script>

<section class={['stack', { stale }]} style:--tone="var(--{mark.tone})" aria-label="Proof">
  <div class="stack tight">
    <div class="marked">
      <div class="row grow" role="status">
        <h3><Icon {...mark} />{title}</h3>
        <span class="muted small">
          {stale ? `was: ${RESULTS[proof.result].text.toLowerCase()}` : tallyOf(proof)}
        </span>
      </div>
      <Menu label="Test Actions" groups={menu} compact />
    </div>
    <p class="prose"><Words text={whyStale ?? proof.reason} /></p>
  </div>
  {#if !stale}
    {#each openTestChanges(proof) as change, index (change.id)}<TestChange
        {view}
        {proof}
        {change}
        primary={index === 0}
      />{/each}
  {/if}
  <Attention {proof} />
  <Notices notices={lastRun?.notices ?? []} />
  <PossibleBugs bugs={view?.job.work.possibleBugs ?? []} />
  <div class="evidence stack">
    <Tests tests={unfolded} />
    {#if view}<Reproduction {view} />{/if}
    {#if proof.result !== 'failed'}<Strength {proof} />{/if}
    <Details {view} {proof} tests={proof.tests.filter((test) => !unfolded.includes(test))} />
  </div>
  {@render children?.()}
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

  /* No green check mark may stand by code that was not tested. */
  .stale .evidence {
    --good: var(--muted);
    --bad: var(--muted);

    padding-top: 8px;
    border-top: 1px dashed var(--line);
  }
</style>
