<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import { counted } from '../../../src/domain/text';
  import { facts } from '../../format';
  import ExamplesFold from '../../memory/ExamplesFold.svelte';
  import Fold from '../../parts/Fold.svelte';
  import ResearchFold from '../../research/ResearchFold.svelte';
  import BlockedWrites from '../BlockedWrites.svelte';
  import PlannedCommands from '../plan/PlannedCommands.svelte';
  import PlanView from '../plan/PlanView.svelte';
  import ProofCard from '../proof/ProofCard.svelte';
  import Reproduction from '../proof/Reproduction.svelte';
  import { proofStatus } from '../proof/status';
  import Instructions from '../steer/Instructions.svelte';
  import Verdict, { VERDICTS } from '../Verdict.svelte';
  import { SANDBOX_STATES } from '../labels';
  import ChainFold from './ChainFold.svelte';
  import IntakeFold from './IntakeFold.svelte';
  import Timeline from './Timeline.svelte';
  import UnderstandingFold from './UnderstandingFold.svelte';

  let { view }: { view: ShownJob } = $props();

  const { job, actions, attempts, instructions } = $derived(view);
  const { understanding, plan, reproduction, proof, review, blocked, sandbox, allowedPatterns } = $derived(
    job.work,
  );
  // What the card already shows is left out here.
  const delivering = $derived(job.status === 'ready' || job.status === 'done');
  const working = $derived(job.status === 'running' || job.status === 'queued');
</script>

<div class="stack loose">
  <section aria-label="Details">
    <h2>Details</h2>
    {#if !job.testsFor}
      <ChainFold {view} />
      <IntakeFold {view} />
      {#if understanding}<UnderstandingFold {view} {understanding} />{/if}
    {/if}
    {#if job.work.research}<ResearchFold research={job.work.research} />{/if}
    {#if plan && !actions.includes('approve')}
      <Fold title="Plan" gist={facts(counted(plan.tasks.length, 'task'), plan.summary)}>
        <PlanView {plan} title={job.issue.title} />
        <PlannedCommands commands={plan.commands} testCommands={plan.testCommands} {sandbox} />
      </Fold>
    {/if}
    <ExamplesFold examples={job.work.examples} />
    {#if instructions.length > 0 && !working}
      <Fold title="Your instructions" gist={instructions.at(-1)?.text}><Instructions {instructions} /></Fold>
    {/if}
    {#if sandbox}
      {const { text, meaning } = $derived(SANDBOX_STATES[sandbox.state])}
      <Fold title="Sandbox" gist={facts(text, sandbox.reason)}>
        {#if sandbox.reason}<p class="prose">{sandbox.reason}</p>{/if}
        <p>{meaning}</p>
        {#each allowedPatterns as pattern (pattern)}
          <p>Allowed for this job: <span class="code">{pattern} …</span></p>
        {/each}
      </Fold>
    {/if}
    {#if blocked.length > 0 && working}
      <Fold title="Blocked" gist={blocked.join(', ')}><BlockedWrites paths={blocked} /></Fold>
    {/if}
    {#if proof && !delivering}
      {const { text, mark } = $derived(proofStatus(view, proof))}
      <Fold title="Verify" gist={text} {mark}><ProofCard {view} {proof} /></Fold>
    {:else if reproduction && !delivering}
      <Fold title="Reproduce" gist={reproduction.paths.join(', ')}><Reproduction {view} /></Fold>
    {/if}
    {#if review && !delivering}
      <Fold title="Review" gist={VERDICTS[review.verdict].text}><Verdict work={job.work} /></Fold>
    {/if}
  </section>

  {#if attempts.length > 0}
    <section aria-label="Timeline">
      <h2>Timeline</h2>
      <Timeline {view} />
    </section>
  {/if}
</div>

<style>
  h2 {
    margin-bottom: 4px;
    color: var(--muted);
    font-size: 0.846em;
    text-transform: uppercase;
  }
</style>
