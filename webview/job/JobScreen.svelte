<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import { isAtDelivery } from '../../src/domain/stack/steps';
  import { refresh } from '../host.svelte';
  import StackLink from '../stack/StackLink.svelte';
  import HeadMoved from './HeadMoved.svelte';
  import JobHeader from './JobHeader.svelte';
  import Now from './now/Now.svelte';
  import { isStale, whyNoTestWasAdded } from './proof/standing';
  import Record from './record/Record.svelte';
  import Stages from './Stages.svelte';
  import Questions from './steer/Questions.svelte';
  import { provideToolRows } from './tools/rows';
  import { cursorName, STATUS_NAMES } from './words';

  let { screen }: { screen: ScreenOf<'job'> } = $props();

  const { repository, view, turns, answering } = $derived(screen);
  provideToolRows(() => view.attempts);
  const proofOffersRebase = $derived(view.actions.includes('reprove') && isStale(view));
</script>

<svelte:window onfocus={refresh} />

<div class="stack loose">
  <JobHeader {repository} {view} />
  {#if view.job.stack}<StackLink place={view.job.stack} />{/if}
  <Stages {view} />
  {#if view.actions.includes('rebase') && !proofOffersRebase}<HeadMoved />{/if}
  <p class="unseen" role="status">{STATUS_NAMES[view.job.status]}: {cursorName(view.job.cursor)}</p>
  <div class="columns">
    <div class="stack loose">
      <Now {view} />
      {#if isAtDelivery(view.job) && !whyNoTestWasAdded(view)}<Questions
          jobId={view.job.id}
          {turns}
          {answering}
        />{/if}
    </div>
    <Record {view} />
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
