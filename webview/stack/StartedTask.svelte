<script lang="ts">
  import { EASY_TO_REVIEW, titleOf } from '../../src/domain/stack/stack';
  import type { EntryView, StackView } from '../../src/protocol/stack-view';
  import { counted } from '../../src/domain/text';
  import Button from '../controls/Button.svelte';
  import Icon, { type Mark } from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { facts } from '../format';
  import { send } from '../host.svelte';
  import { RESULTS, STALE } from '../job/proof/status';
  import { VERDICTS } from '../job/Verdict.svelte';
  import { STAGE_NAMES } from '../../src/protocol/stage-names';
  import { STATUS_NAMES } from '../job/labels';

  interface Props {
    view: StackView;
    entry: EntryView;
    position: number;
    ongoback: () => unknown;
  }
  let { view, entry, position, ongoback }: Props = $props();

  const MARKS: Record<EntryView['state'], Mark> = {
    ahead: { name: 'circle-large-outline', tone: 'muted' },
    working: { name: 'loading', tone: 'accent' },
    waiting: { name: 'bell-dot', tone: 'accent' },
    stopped: { name: 'circle-slash', tone: 'warning' },
    held: { name: 'warning', tone: 'warning' },
    'by-hand': { name: 'edit', tone: 'accent' },
    done: { name: 'pass', tone: 'good' },
  };

  const { id, kind, state, run, job } = $derived(entry);
  const name = $derived(`${kind} ${position}`);
  const files = $derived(run?.files ?? []);
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0);
  const isOpen = $derived(view.state !== 'landed');
  const statusText = $derived.by(() => {
    if (state === 'by-hand') return 'Open for your edits';
    if (state === 'done' || state === 'held') return state === 'done' ? 'Done' : 'On hold';
    return job && `${STATUS_NAMES[job.status]}: ${STAGE_NAMES[job.stage]}`;
  });
  const evidence = $derived(
    state === 'done' || state === 'held'
      ? [
          job?.proof && (job.proofIsStale ? STALE : RESULTS[job.proof]),
          job?.review && VERDICTS[job.review.verdict],
        ].filter((one) => one !== undefined)
      : [],
  );
  const act = (type: 'keep' | 'editByHand' | 'rerunAfter') => send('actOnStack', { type, entryId: id });
  const showJob = () => job && send('showStackJob', { jobId: job.id });
</script>

{#snippet note(mark: Mark, text: string)}
  <p class="marked small"><Icon {...mark} /><span class="prose">{text}</span></p>
{/snippet}

<div class="marked">
  <Icon {...MARKS[state]} />
  <div class="grow stack tight">
    <div class="head">
      <h2 class="grow" dir="auto">
        {position}.
        {#if job}<Button link onclick={showJob}>{titleOf(entry)}</Button>{:else}{titleOf(entry)}{/if}
      </h2>
      {#if files.length > 0}
        <IconButton
          icon="diff-multiple"
          label="Show the diff of {name}"
          onclick={() => send('showStackDiff', { id })}
        />
      {/if}
      {#if isOpen && (state === 'done' || state === 'held') && !view.byHand}
        <IconButton icon="edit" label="Edit {name} by hand" onclick={() => act('editByHand')} />
      {/if}
      {#if isOpen}<IconButton icon="discard" label="Go back to {name}" onclick={ongoback} />{/if}
    </div>
    <p class="muted small">
      {facts(
        statusText,
        run?.branch,
        files.length > 0 && `+${sum('added')} −${sum('removed')} in ${counted(files.length, 'file')}`,
      )}
    </p>
    {#if state === 'by-hand' && kind === 'pause' && entry.text.trim().includes('\n')}
      <p class="prose" dir="auto">{entry.text.trim().replace(/^.*\s*/, '')}</p>
    {/if}
    {#if evidence.length > 0}
      <div class="row evidence">
        {#each evidence as { mark, text } (text)}{@render note(mark, text)}{/each}
      </div>
    {/if}
    {#if entry.isEditedByHand}
      {@render note(
        { name: 'edit', tone: 'warning' },
        `Edited by hand. The ${job?.proofIsStale ? 'proof and the review are' : 'review is'} from before that.`,
      )}
    {/if}
    {#if entry.isTooLarge && isOpen}
      {@render note(
        { name: 'warning', tone: 'warning' },
        `Too large to review easily: over ${EASY_TO_REVIEW.lines} lines or ${EASY_TO_REVIEW.files} files. Consider going back and splitting it.`,
      )}
    {/if}
    {#if entry.reason}<p class="prose">{entry.reason}</p>{/if}
    {#if entry.isAhead}
      {@render note(
        { name: 'warning', tone: 'warning' },
        'Its branch has changed since the tasks after it started.',
      )}
      <div><Button onclick={() => act('rerunAfter')}>Rerun Later Tasks</Button></div>
    {:else if state === 'held'}
      <div class="row">
        <Button primary onclick={showJob}>Show Job</Button>
        <Button onclick={() => act('keep')}>Build on It Anyway</Button>
      </div>
    {:else if state === 'waiting' || job?.status === 'failed'}
      <div>
        <Button primary onclick={showJob}>{job?.stage === 'approval' ? 'Show Plan' : 'Show Job'}</Button>
      </div>
    {/if}
  </div>
</div>

<style>
  .head {
    display: flex;
    align-items: flex-start;
    margin-bottom: -4px;
  }

  .head > :global(button) {
    margin-top: -2px;
  }

  .evidence {
    gap: 0 14px;
  }
</style>
