<script lang="ts">
  import { stepAt } from '../../../src/domain/job/cursor';
  import type { ShownJob } from '../../../src/protocol/panel';
  import Diagram, { type StepStatus } from '../../chains/Diagram.svelte';
  import { capitalised, facts } from '../../format';
  import Fold from '../../parts/Fold.svelte';
  import { resultOf } from './results';

  let { view }: { view: ShownJob } = $props();

  const { chain, cursor, status } = $derived(view.job);
  const hasEnded = $derived(cursor.stage === 'delivery' || cursor.stage === 'recheck');
  const round = $derived(cursor.round > 1 && `Round ${cursor.round} of ${cursor.lastRound}`);
  const ofSteps = $derived(view.attempts.filter((attempt) => stepAt({ chain, cursor: attempt.cursor })));
  const ofCandidate = $derived(ofSteps.filter((attempt) => attempt.cursor.candidate === cursor.candidate));
  const sentBack = $derived(ofCandidate.findLast((attempt) => attempt.cursor.round === cursor.round - 1));

  function statusOf(index: number): StepStatus | undefined {
    // The steps before the coder run once, whatever the candidate.
    const isAhead = !hasEnded && index > cursor.step;
    const last = (isAhead ? ofCandidate : ofSteps).findLast((attempt) => attempt.cursor.step === index);
    const looped = sentBack?.cursor.step === index && sentBack.outcome?.kind === 'changes-requested';
    if (!last || (isAhead && !looped)) return undefined;
    const running = status === 'running' && last === view.attempts.at(-1);
    return { ...resultOf(last, running), looped, current: !hasEnded && index === cursor.step };
  }
</script>

{#key hasEnded}<Fold title="Chain" gist={facts(capitalised(chain.name), round)} startsOpen={!hasEnded}>
    <p class="muted">{facts(capitalised(chain.name), round)}</p>
    <Diagram steps={chain.steps} statuses={chain.steps.map((_, index) => statusOf(index))} />
  </Fold>{/key}
