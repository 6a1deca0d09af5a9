<script lang="ts">
  import type { ForgeKind } from '../../src/domain/forge';
  import type { StackView } from '../../src/protocol/stack-view';
  import Button from '../controls/Button.svelte';
  import { send } from '../host.svelte';
  import Card from '../job/cards/Card.svelte';
  import RemedyButton from '../parts/RemedyButton.svelte';
  import MergeCard from './MergeCard.svelte';

  let { view, forge }: { view: StackView; forge: ForgeKind | undefined } = $props();

  const { state, entries, problem } = $derived(view);
  const index = $derived(entries.findIndex(({ id }) => id === view.byHand));
  const byHand = $derived(entries[index]);
  const isStopped = $derived(view.status === 'stopped' || state === 'stopped');
  const run = () => send('actOnStack', { type: 'run' });
</script>

{#if byHand}
  <Card
    title={byHand.run?.result ? `Edit task ${index + 1} by hand` : 'Paused for your work'}
    mark={{ name: 'edit', tone: 'accent' }}
    urgent
  >
    <p>
      The worktree is on <span class="code">{byHand.run?.branch}</span>. Commit there or just save; either
      goes on that branch.
      {#if entries[index + 1]?.run}If you change anything, the tasks after it run again.{/if}
    </p>
    <p class="command">{view.worktree}</p>
    <div class="row">
      <Button primary onclick={run}>Continue</Button>
      <Button onclick={() => send('openStackWorktree', { place: 'window' })}>Open in New Window</Button>
      <Button onclick={() => send('openStackWorktree', { place: 'terminal' })}>Open in Terminal</Button>
    </div>
  </Card>
{:else if problem}
  <Card title="The stack has stopped" mark={{ name: 'error', tone: 'bad' }} urgent>
    <p class="prose">{problem.message}</p>
    <div class="row">
      <Button primary onclick={run}>Run Again</Button>
      {#if problem.remedy}<RemedyButton remedy={problem.remedy} />{/if}
    </div>
  </Card>
{:else if state === 'ready'}
  <MergeCard {view} {forge} />
{:else if state === 'landed'}
  <Card title="Merged" mark={{ name: 'pass', tone: 'good' }}>
    <p>
      Its work is on your branch. Delete the stack to remove its numbered branches, jobs and superseded work.
    </p>
  </Card>
{:else if entries.length > 0}
  <div class="row">
    <Button primary={isStopped} onclick={isStopped ? run : () => send('actOnStack', { type: 'stop' })}>
      {!isStopped ? 'Stop' : state === 'draft' ? 'Run Stack' : 'Continue'}
    </Button>
    <span class="muted small">Your files change only when you merge it.</span>
  </div>
{/if}
