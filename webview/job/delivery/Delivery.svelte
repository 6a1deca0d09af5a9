<script lang="ts">
  import type { Decision } from '../../../src/domain/job';
  import type { ShownJob } from '../../../src/domain/panel';
  import Button from '../../controls/Button.svelte';
  import { count, facts } from '../../format';
  import { send } from '../../host.svelte';
  import BlockedWrites from '../BlockedWrites.svelte';
  import Card from '../now/Card.svelte';
  import Verdict from '../Verdict.svelte';
  import ChangedFile from './ChangedFile.svelte';
  import RequestChanges from './RequestChanges.svelte';

  let { view }: { view: ShownJob } = $props();

  const { job, actions, changes } = $derived(view);
  const hunks = $derived(changes.flatMap((change) => change.hunks));
  const tally = (decision?: Decision) => hunks.filter(({ id }) => job.decisions[id] === decision).length;
  const open = $derived(tally(undefined));
  const done = $derived(job.status === 'done');
  const decideAll = (decision: Decision) => send('decide', { hunkIds: 'all', decision });
</script>

<Card
  title={done ? 'Done' : 'Review the change'}
  mark={done ? { name: 'pass', tone: 'good' } : { name: 'diff', tone: 'accent' }}
  urgent={!done}
>
  <p class="muted" role="status">
    {facts(
      hunks.length > 0
        ? `${count(hunks.length, 'hunk')} in ${count(changes.length, 'file')}`
        : 'No hunk is on offer',
      tally('accepted') > 0 && `${tally('accepted')} accepted`,
      tally('rejected') > 0 && `${tally('rejected')} rejected`,
      open > 0 && open < hunks.length && `${open} to decide`,
    )}
  </p>
  <div class="row">
    {#if open > 0 && actions.includes('decide')}
      <Button primary onclick={() => send('showHunk', {})}>Review in Editor</Button>
      <Button onclick={() => decideAll('accepted')}>Accept All</Button>
      <Button onclick={() => decideAll('rejected')}>Reject All</Button>
    {/if}
    {#if hunks.length > 0}
      <Button onclick={() => send('showAllFiles', {})}>Diff All Files</Button>
    {/if}
    {#if !done}<Button onclick={() => send('openWorktree', {})}>Open Worktree</Button>{/if}
  </div>
  <Verdict work={job.work} />
  <BlockedWrites paths={job.work.blocked} />
  {#each changes as change (change.path)}<ChangedFile {view} {change} />{/each}
  {#if actions.includes('requestChanges')}<RequestChanges {job} />{/if}
</Card>
