<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import Words from '../../parts/Words.svelte';
  import JobActions from '../JobActions.svelte';
  import ProofCard from '../proof/ProofCard.svelte';
  import Card from './Card.svelte';

  let { view, why }: { view: ShownJob; why: string } = $props();
</script>

<Card title="No test was added" mark={{ name: 'info', tone: 'muted' }}>
  <p class="prose"><Words text={why} /></p>
  <JobActions {view} />
  {#if view.job.work.proof}<ProofCard {view} proof={view.job.work.proof} />{/if}
</Card>
