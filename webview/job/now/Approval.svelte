<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { Plan } from '../../../src/domain/job/plan';
  import { counted } from '../../../src/domain/text';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import MessageForm from '../../parts/MessageForm.svelte';
  import Notices from '../../parts/Notices.svelte';
  import { unsent } from '../../unsent.svelte';
  import { formOf, PlanForm, planOf } from '../plan/form';
  import PlanEditor from '../plan/PlanEditor.svelte';
  import PlannedCommands from '../plan/PlannedCommands.svelte';
  import PlanView from '../plan/PlanView.svelte';
  import Card from './Card.svelte';

  let { view, plan }: { view: ShownJob; plan: Plan } = $props();

  const { job, actions, attempts } = $derived(view);
  const planning = $derived(attempts.findLast(({ cursor }) => cursor.stage === 'plan'));
  const edit = unsent(() => `plan ${planning?.id}`, PlanForm);
  const files = $derived(new Set(plan.tasks.flatMap((task) => task.files.map(({ path }) => path))).size);
  const highRisks = $derived(plan.risks.filter(({ level }) => level === 'high').length);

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
    <PlannedCommands commands={plan.commands} />
    <div class="row">
      <Button primary onclick={() => act({ type: 'approve' })}>Approve</Button>
      {#if actions.includes('approveAndDeliver')}
        <Button onclick={() => act({ type: 'approveAndDeliver' })}>
          Approve and Open Draft {view.forge === 'gitlab' ? 'MR' : 'PR'}
        </Button>
      {/if}
      {#if actions.includes('editPlan')}<Button onclick={() => (edit.value = formOf(plan))}>Edit</Button>{/if}
      {#if actions.includes('reject')}<Button onclick={() => act({ type: 'reject' })}>Reject</Button>{/if}
    </div>
    <PlanView {plan} title={job.issue.title} />
    {#if actions.includes('replan')}
      <MessageForm
        id="replan {job.id}"
        label="Instruction for a new plan"
        placeholder="Say what should be done differently."
        button="Plan Again"
        onsend={(instruction) => act({ type: 'replan', instruction })}
      />
    {/if}
  </Card>
{/if}
