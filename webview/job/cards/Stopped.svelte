<script lang="ts">
  import { isPlanRejected, whyStopped } from '../../../src/domain/job/stopped';
  import { REMEDY_LABELS } from '../../../src/domain/problem';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { act, send } from '../../host.svelte';
  import BlockedWrites from '../BlockedWrites.svelte';
  import JobActions from '../JobActions.svelte';
  import { cursorName, statusName } from '../labels';
  import Card from './Card.svelte';

  let { view }: { view: ShownJob } = $props();

  const { job, actions } = $derived(view);
  const remedy = $derived(job.problem?.remedy);
  const failed = $derived(job.status === 'failed');
  const rejected = $derived(isPlanRejected(job.status, job.cursor.stage));
  const resume = $derived(
    actions.includes('resume')
      ? { label: rejected ? 'Reopen Plan' : 'Resume', run: () => act({ type: 'resume' }) }
      : undefined,
  );
</script>

<Card
  title={statusName(job)}
  mark={failed ? { name: 'error', tone: 'bad' } : { name: 'stop-circle', tone: 'warning' }}
  urgent={job.status !== 'cancelled'}
>
  <p class="prose">{whyStopped(job)}</p>
  <p class="muted">
    {#if rejected}Reopen the plan to edit it or to request another.{:else}
      The job stopped at {cursorName(job.cursor)}.
      {#if resume}Resume continues from there, and repeats no finished step.{/if}{/if}
  </p>
  <JobActions
    {view}
    primary={remedy
      ? { label: REMEDY_LABELS[remedy.action], run: () => send('applyRemedy', { remedy }) }
      : resume}
    more={[
      [
        remedy && resume,
        failed &&
          remedy?.action !== 'chooseModel' &&
          resume && { label: 'Resume with Another Model…', run: () => send('switchModel', {}) },
        actions.includes('offer') && { label: 'Review the Change So Far', run: () => act({ type: 'offer' }) },
      ],
    ]}
  />
  <BlockedWrites paths={job.work.blocked} />
</Card>
