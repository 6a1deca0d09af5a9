<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import { describeRequest, patternOf, type CommandRequest } from '../../../src/domain/job/permission';
  import { attemptsOfLastStep } from '../../../src/protocol/tool-row';
  import { act } from '../../host.svelte';
  import Section from '../../parts/Section.svelte';
  import JobActions from '../JobActions.svelte';
  import ToolCalls from '../tools/ToolCalls.svelte';
  import Card from './Card.svelte';

  let { view, request }: { view: ShownJob; request: CommandRequest } = $props();

  const { sandbox } = $derived(view.job.work);
  const attemptIds = $derived(attemptsOfLastStep(view.attempts).map(({ id }) => id));
  const pattern = $derived(patternOf(request));
  const permit = (allow: 'once' | 'pattern' | 'no') => () => act({ type: 'permit', allow });
</script>

<Card title="Run this command?" mark={{ name: 'terminal', tone: 'accent' }} urgent>
  <p>{describeRequest(request)}</p>
  <p class="command">{request.command}</p>
  <JobActions
    {view}
    primary={{ label: 'Allow Once', run: permit('once') }}
    secondary={{ label: 'Don’t Run', run: permit('no') }}
    more={pattern ? [[{ label: `Allow “${pattern} …” for This Job`, run: permit('pattern') }]] : []}
  />
  <p class="muted small">
    If it doesn’t run, the model is told so and continues.
    {#if sandbox?.state === 'off'}{sandbox.reason}{/if}
  </p>
  <!-- A command may run what the model has just written. -->
  <Section title="This step so far"><ToolCalls {attemptIds} running={false} follow /></Section>
</Card>
