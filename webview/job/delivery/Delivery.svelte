<script lang="ts">
  import { isDelivered } from '../../../src/domain/delivery';
  import type { Decision } from '../../../src/domain/job/job';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { counted } from '../../../src/domain/text';
  import type { Mark } from '../../controls/Icon.svelte';
  import { facts } from '../../format';
  import BlockedWrites from '../BlockedWrites.svelte';
  import Card from '../cards/Card.svelte';
  import ProofCard from '../proof/ProofCard.svelte';
  import { isStale } from '../proof/status';
  import Untested from '../proof/Untested.svelte';
  import DiffRisks from '../risks/DiffRisks.svelte';
  import Unread from '../steer/Unread.svelte';
  import Verdict from '../Verdict.svelte';
  import AcceptedEarlier from './AcceptedEarlier.svelte';
  import ChangeActions from './ChangeActions.svelte';
  import ChangedFile from './ChangedFile.svelte';
  import Delivered from './Delivered.svelte';

  let { view, onask }: { view: ShownJob; onask: () => void } = $props();

  const { job, actions, changes, acceptedEarlier } = $derived(view);
  const hunks = $derived(changes.flatMap((change) => change.hunks));
  const tally = (decision?: Decision) => hunks.filter(({ id }) => job.decisions[id] === decision).length;
  const open = $derived(tally(undefined));
  const done = $derived(job.status === 'done');
  const { proof, risks = [] } = $derived(job.work);
  const stale = $derived(isStale(view));
  const failed = $derived(proof?.result === 'failed' && !stale);
  const heading = $derived.by((): { title: string; mark: Mark } => {
    const toReview = job.testsFor ? 'Review the tests' : 'Review the change';
    const title = done ? (isDelivered(job.delivery) ? 'Delivered' : 'Done') : toReview;
    if (failed) return { title: `${title}: the tests fail`, mark: { name: 'error', tone: 'bad' } };
    if (!done) return { title, mark: { name: 'diff', tone: 'accent' } };
    if (
      hunks.length === 0 &&
      !isDelivered(job.delivery) &&
      job.work.notes.some(({ from }) => from === 'user')
    )
      return {
        title: 'The model did not make the change you asked for',
        mark: { name: 'warning', tone: 'warning' },
      };
    return {
      title,
      mark: { name: 'pass', tone: stale || proof?.result === 'unverified' ? 'muted' : 'good' },
    };
  });
  const earlier = $derived(acceptedEarlier.flatMap((change) => change.hunks).length);
</script>

<Card {...heading} urgent={!done}>
  {#if job.delivery}<Delivered delivery={job.delivery} />{/if}
  <p class="muted" role="status">
    {facts(
      hunks.length > 0 && `${counted(hunks.length, 'hunk')} in ${counted(changes.length, 'file')}`,
      hunks.length + earlier === 0 && 'No changes',
      tally('accepted') > 0 && `${tally('accepted')} accepted`,
      tally('rejected') > 0 && `${tally('rejected')} rejected`,
      !done && open > 0 && open < hunks.length && `${open} to review`,
      earlier > 0 && `${counted(earlier, 'hunk')} accepted earlier`,
    )}
  </p>
  <ChangeActions {view} {onask} />
  <Unread {view} />
  {#if proof}<ProofCard {view} {proof} />{:else}<Untested canRun={actions.includes('reprove')} />{/if}
  <Verdict work={job.work} />
  <DiffRisks {risks} />
  <BlockedWrites paths={job.work.blocked} />
  {#each changes as change (change.path)}<ChangedFile {view} {change} />{/each}
  {#if earlier > 0}<AcceptedEarlier changes={acceptedEarlier} />{/if}
</Card>
