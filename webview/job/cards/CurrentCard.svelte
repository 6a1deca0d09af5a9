<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import Delivery from '../delivery/Delivery.svelte';
  import { whyNoTestWasAdded } from '../proof/status';
  import Approval from './Approval.svelte';
  import Candidates from './Candidates.svelte';
  import Commands from './Commands.svelte';
  import NoTestAdded from './NoTestAdded.svelte';
  import Permission from './Permission.svelte';
  import Question from './Question.svelte';
  import Running from './Running.svelte';
  import Scope from './Scope.svelte';
  import Stopped from './Stopped.svelte';

  let { view, onask }: { view: ShownJob; onask: () => void } = $props();

  const { job, actions } = $derived(view);
  const { understanding, plan, commandRequest } = $derived(job.work);
  const whyNoTest = $derived(whyNoTestWasAdded(view));
</script>

{#if job.status === 'queued' || job.status === 'running'}
  <Running {view} />
{:else if whyNoTest}
  <NoTestAdded {view} why={whyNoTest} />
{:else if job.status === 'ready' || job.status === 'done'}
  <Delivery {view} {onask} />
{:else if actions.includes('answer') && understanding?.question}
  <Question {view} question={understanding.question} />
{:else if actions.includes('pickFiles') && understanding}
  <Candidates {view} {understanding} />
{:else if actions.includes('approve') && plan}
  <Approval {view} {plan} />
{:else if actions.includes('allowCommands')}
  <Commands {view} />
{:else if actions.includes('permit') && commandRequest}
  <Permission {view} request={commandRequest} />
{:else if actions.includes('widen')}
  <Scope {view} />
{:else}
  <Stopped {view} />
{/if}
