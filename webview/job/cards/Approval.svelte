<script lang="ts">
  import { z } from 'zod';
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { CommandsAnswer } from '../../../src/domain/job/action';
  import type { Plan } from '../../../src/domain/job/plan';
  import { counted } from '../../../src/domain/text';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import MessageForm from '../../parts/MessageForm.svelte';
  import Notices from '../../parts/Notices.svelte';
  import { unsent } from '../../unsent.svelte';
  import JobActions from '../JobActions.svelte';
  import { formOf, PlanForm, planOf } from '../plan/form';
  import PlanEditor from '../plan/PlanEditor.svelte';
  import PlannedCommands from '../plan/PlannedCommands.svelte';
  import PlanView from '../plan/PlanView.svelte';
  import Card from './Card.svelte';

  let { view, plan }: { view: ShownJob; plan: Plan } = $props();

  const { job, actions, attempts } = $derived(view);
  const planning = $derived(attempts.findLast(({ cursor }) => cursor.stage === 'plan'));
  const edit = unsent(() => `plan ${planning?.id}`, PlanForm);
  const replanning = unsent(() => `replanning ${planning?.id}`, z.boolean());
  let bar = $state<JobActions>();
  const files = $derived(new Set(plan.tasks.flatMap((task) => task.files.map(({ path }) => path))).size);
  const highRisks = $derived(plan.risks.filter(({ level }) => level === 'high').length);

  const hasTests = $derived(Boolean(plan.testCommands?.length));
  const approve = (commands: CommandsAnswer) => () => act({ type: 'approve', commands });

  async function save(form: PlanForm) {
    if (await act({ type: 'editPlan', plan: planOf(form, plan) })) edit.value = undefined;
  }
</script>

{#if edit.value && actions.includes('editPlan')}
  <Card title="Edit the plan" mark={{ name: 'edit', tone: 'accent' }} urgent>
    <PlanEditor initial={edit.value} onchange={(form) => (edit.value = form)} onsave={save}>
      <Button onclick={() => (edit.value = undefined)}>Discard Edits</Button>
    </PlanEditor>
  </Card>
{:else}
  <Card title="Approve the plan" mark={{ name: 'checklist', tone: 'accent' }} urgent>
    <p class="muted">
      {counted(plan.tasks.length, 'task')} in {counted(files, 'file')}{highRisks > 0
        ? `, with ${counted(highRisks, 'high risk')}`
        : ''}. Nothing is written before you approve.
    </p>
    <Notices notices={planning?.notices ?? []} />
    <PlannedCommands commands={plan.commands} testCommands={plan.testCommands} sandbox={job.work.sandbox} />
    <JobActions
      {view}
      primary={replanning.value ? undefined : { label: 'Approve', run: approve('job') }}
      more={[
        [
          hasTests && { label: 'Approve and Always Allow Tests', run: approve('always') },
          hasTests && { label: 'Approve Without Running Tests', run: approve('never') },
          actions.includes('approveAndDeliver') && {
            label: `Approve and Open Draft ${view.forge === 'gitlab' ? 'MR' : 'PR'}`,
            run: () => act({ type: 'approveAndDeliver', commands: 'job' }),
          },
        ],
        [
          { label: 'Edit Plan', run: () => (edit.value = formOf(plan)) },
          { label: 'Request Another Plan…', run: () => (replanning.value = true) },
          { label: 'Reject Plan', run: () => act({ type: 'reject' }) },
        ],
      ]}
      bind:this={bar}
    />
    {#if replanning.value}
      <MessageForm
        id="replan {job.id}"
        label="Instruction for a new plan"
        placeholder="Say what should be done differently."
        button="Plan Again"
        primary
        focused
        onsend={(instruction) => act({ type: 'replan', instruction })}
        oncancel={() => ((replanning.value = undefined), bar?.focus())}
      />
    {/if}
    <PlanView {plan} title={job.issue.title} />
  </Card>
{/if}
