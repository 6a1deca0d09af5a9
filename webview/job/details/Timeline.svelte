<script lang="ts">
  import type { Attempt } from '../../../src/domain/job/attempt';
  import { stepAt } from '../../../src/domain/job/cursor';
  import type { ShownJob } from '../../../src/protocol/panel';
  import AttemptFold from './AttemptFold.svelte';

  let { view }: { view: ShownJob } = $props();

  const { job, attempts, actions } = $derived(view);

  /** Where the job did not simply continue, the reason shows without unfolding. */
  const needsReason = ({ outcome }: Attempt) =>
    outcome?.kind === 'changes-requested' || outcome?.kind === 'inconclusive';
</script>

<ol>
  {#each attempts as attempt (attempt.id)}
    <li>
      <AttemptFold
        {attempt}
        stepName={stepAt({ chain: job.chain, cursor: attempt.cursor })?.id}
        running={job.status === 'running' && attempt === attempts.at(-1)}
        canRetry={actions.includes('retry')}
      />
      {#if needsReason(attempt)}<p class="muted small">{attempt.move}</p>{/if}
    </li>
  {/each}
</ol>

<style>
  p {
    margin: -2px 0 4px 20px;
    text-wrap: pretty;
  }

  li:has(> :global(details[open])) > p {
    display: none;
  }
</style>
