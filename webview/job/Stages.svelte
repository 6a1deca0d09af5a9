<script lang="ts">
  import type { ShownJob } from '../../src/protocol/panel';
  import Icon, { type Mark } from '../controls/Icon.svelte';
  import { proofStatus, type Status } from './proof/status';
  import { VERDICTS } from './Verdict.svelte';
  import { STAGE_NAMES } from '../../src/protocol/stage-names';

  let { view }: { view: ShownJob } = $props();

  const MARKS: Record<ShownJob['stages'][number]['state'], Mark> = {
    done: { name: 'pass', tone: 'good' },
    running: { name: 'loading', tone: 'accent' },
    waiting: { name: 'circle-large-filled', tone: 'accent' },
    stopped: { name: 'stop-circle', tone: 'warning' },
    ahead: { name: 'circle-large', tone: 'muted' },
  };
  const SKIPPED: Status = { text: 'without a result', mark: { name: 'circle-slash', tone: 'muted' } };

  const STARTED: Status = { text: 'started', mark: { name: 'circle-large', tone: 'accent' } };

  const hasAddedTests = $derived(
    view.attempts.some(({ cursor, outcome }) => cursor.stage === 'strengthen' && outcome?.kind === 'passed'),
  );

  /** A stage that is behind the job gets a check mark only if it succeeded. */
  function outcomeOf({ stage, state }: ShownJob['stages'][number], index: number): Status {
    const { cursor } = view.job;
    const { reproduction, proof, review } = view.job.work;
    // A gate comes after the stage that asked for it, and leads back there.
    if (stage === cursor.asker && view.stages[index + 1]?.stage === cursor.stage) return STARTED;
    if (state === 'done') {
      if (stage === 'reproduce' && !reproduction) return SKIPPED;
      if (stage === 'strengthen' && !hasAddedTests) return SKIPPED;
      if (stage === 'verify') return proof ? proofStatus(view, proof) : SKIPPED;
      if (stage === 'review') return review ? VERDICTS[review.verdict] : SKIPPED;
    }
    return { text: state, mark: MARKS[state] };
  }
</script>

<ol class="row" aria-label="Stages">
  {#each view.stages as { stage, state }, index (index)}
    {const { text, mark } = $derived(outcomeOf({ stage, state }, index))}
    <li class={{ muted: state === 'ahead' }} aria-current={state !== 'done' && state !== 'ahead' && 'step'}>
      <Icon {...mark} />{STAGE_NAMES[stage]}<span class="unseen">, {text}</span>
    </li>
  {/each}
</ol>

<style>
  ol {
    column-gap: 10px;
    font-size: 0.923em;
  }

  li {
    display: flex;
    align-items: center;
    gap: 4px;
  }

  li[aria-current='step'] {
    font-weight: 600;
  }

  @media (min-width: 760px) {
    li:not(:last-child)::after {
      content: '';
      width: clamp(4px, 3vw - 18px, 28px);
      margin-inline-start: 6px;
      border-top: 1px solid var(--line);
    }
  }
</style>
