<script lang="ts">
  import { tick } from 'svelte';
  import { z } from 'zod';
  import type { ScreenOf } from '../../src/protocol/panel';
  import { isAtDelivery } from '../../src/domain/stack/steps';
  import { refresh } from '../host.svelte';
  import StackLink from '../stack/StackLink.svelte';
  import { unsent } from '../unsent.svelte';
  import HeadMoved from './HeadMoved.svelte';
  import JobHeader from './JobHeader.svelte';
  import CurrentCard from './cards/CurrentCard.svelte';
  import { isStale } from './proof/status';
  import JobDetails from './details/JobDetails.svelte';
  import Stages from './Stages.svelte';
  import Questions from './steer/Questions.svelte';
  import { provideToolRows } from './tools/rows';
  import { cursorName, statusName } from './labels';

  let { screen }: { screen: ScreenOf<'job'> } = $props();

  const { repository, view, turns, answering } = $derived(screen);
  provideToolRows(() => view.attempts);
  const asking = unsent(() => `asking ${view.job.id}`, z.boolean());
  const proofOffersRebase = $derived(view.actions.includes('reprove') && isStale(view));
  let questions = $state<Questions>();

  async function onask() {
    asking.value = true;
    await tick();
    questions?.focus();
  }
</script>

<svelte:window onfocus={refresh} />

<div class="stack loose">
  <JobHeader {repository} {view} />
  {#if view.job.stack}<StackLink place={view.job.stack} />{/if}
  <Stages {view} />
  {#if view.actions.includes('rebase') && !proofOffersRebase}<HeadMoved />{/if}
  <p class="unseen" role="status">{statusName(view.job)}: {cursorName(view.job.cursor)}</p>
  <div class="columns">
    <div class="stack loose">
      <CurrentCard {view} {onask} />
      {#if isAtDelivery(view.job) && (asking.value || turns.length > 0)}
        <Questions jobId={view.job.id} {turns} {answering} bind:this={questions} />
      {/if}
    </div>
    <JobDetails {view} />
  </div>
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 20px 32px;
  }

  @media (min-width: 1000px) {
    .columns {
      grid-template-columns: minmax(0, 8fr) minmax(0, 5fr);
    }
  }
</style>
