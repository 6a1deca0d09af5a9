<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import Button from '../../controls/Button.svelte';
  import { act, send } from '../../host.svelte';
  import RemedyButton from '../../parts/RemedyButton.svelte';
  import BlockedWrites from '../BlockedWrites.svelte';
  import { cursorName, STATUS_NAMES } from '../words';
  import Card from './Card.svelte';

  let { view }: { view: ShownJob } = $props();

  const { job, actions } = $derived(view);
  const remedy = $derived(job.problem?.remedy);
  const failed = $derived(job.status === 'failed');
</script>

<Card
  title={STATUS_NAMES[job.status]}
  mark={failed ? { name: 'error', tone: 'bad' } : { name: 'stop-circle', tone: 'warning' }}
  urgent={job.status !== 'cancelled'}
>
  {#if job.problem}<p class="prose">{job.problem.message}</p>{/if}
  <p class="muted">
    The job stopped at {cursorName(job.cursor)}.
    {#if actions.includes('resume')}Resuming repeats no finished step.{/if}
  </p>
  <div class="row">
    {#if remedy}<RemedyButton {remedy} />{/if}
    {#if actions.includes('resume')}
      <Button primary={!remedy} onclick={() => act({ type: 'resume' })}>Resume</Button>
      {#if failed && remedy?.action !== 'chooseModel'}
        <Button onclick={() => send('switchModel', {})}>Resume with Another Model</Button>
      {/if}
    {/if}
    {#if actions.includes('offer')}
      <Button onclick={() => act({ type: 'offer' })}>Review the Change So Far</Button>
    {/if}
  </div>
  <BlockedWrites paths={job.work.blocked} />
</Card>
