<script lang="ts">
  import { z } from 'zod';
  import type { StackEdit } from '../../src/domain/stack/edit';
  import type { Entry, EntryDraft } from '../../src/domain/stack/stack';
  import type { StackView } from '../../src/protocol/stack-view';
  import Button from '../controls/Button.svelte';
  import { send } from '../host.svelte';
  import MessageForm from '../parts/MessageForm.svelte';
  import { unsent } from '../unsent.svelte';
  import StartedTask from './StartedTask.svelte';
  import DraftTask from './DraftTask.svelte';

  let { view }: { view: StackView } = $props();

  const EXAMPLE = 'Add a price to each plan\n---\nPause: create the API key\n---\nCharge the customer’s card';

  const { entries } = $derived(view);
  const pasting = unsent(() => `stack.${view.id}.pasting`, z.boolean());
  let removed = $state.raw<{ draft: EntryDraft; index: number; left: number }>();
  /** Finds the entry that is to get the focus, once the host's list has it. */
  let awaited = $state.raw<(entry: Entry) => boolean>();
  const focusedId = $derived(awaited && entries.find(awaited)?.id);

  /** The first entry that the edit adds gets the focus. */
  async function add(edit: StackEdit) {
    const known = entries.map(({ id }) => id);
    awaited = ({ id }) => !known.includes(id);
    removed = undefined;
    const isAdded = await send('editStack', edit);
    if (!isAdded) awaited = undefined;
    return isAdded;
  }

  const insert = (draft: EntryDraft, before?: string) => add({ type: 'insert', entries: [draft], before });

  function goBack(entryId: string) {
    awaited = ({ id, run }) => id === entryId && !run;
    return send('actOnStack', { type: 'goBack', entryId });
  }

  function focusUndo(status: HTMLElement) {
    if (removed) status.querySelector('button')?.focus();
  }

  async function remove(entryId: string, draft: EntryDraft, index: number) {
    const left = entries.length - 1;
    if (await send('editStack', { type: 'remove', entryId })) removed = { draft, index, left };
  }

  async function paste(text: string) {
    const taken = await add({ type: 'import', text });
    if (taken) pasting.value = undefined;
    return taken;
  }
</script>

<section class="stack" aria-label="Tasks">
  {#if entries.length > 0}
    <ol class="stack">
      {#each entries as entry, index (entry.id)}
        <li onfocusin={() => entry.id === focusedId && (awaited = undefined)}>
          {#if entry.run}
            <StartedTask {view} {entry} position={index + 1} ongoback={() => goBack(entry.id)} />
          {:else}
            <DraftTask
              {entry}
              position={index + 1}
              isFirst={index === 0 || entries[index - 1]?.run !== undefined}
              isLast={index === entries.length - 1}
              focused={entry.id === focusedId}
              oninsert={(kind) => insert({ kind, text: '' }, entry.id)}
              onremove={(text) => remove(entry.id, { kind: entry.kind, text }, index)}
            />
          {/if}
        </li>
      {/each}
    </ol>
  {:else}
    <p class="muted">
      Each task runs on its own branch, on top of the one before, with its own diff, proof and review.
    </p>
  {/if}

  {#if removed?.left === entries.length && view.state !== 'landed'}
    {const { draft, index } = $derived(removed)}
    <p class="row small" role="status" {@attach focusUndo}>
      Removed {draft.kind}
      {index + 1}.
      <Button link onclick={() => insert(draft, entries.slice(index).find(({ run }) => !run)?.id)}>
        Undo
      </Button>
    </p>
  {/if}

  {#if view.state !== 'landed'}
    {const isPasting = $derived(entries.length === 0 || pasting.value)}
    {#if isPasting}
      <MessageForm
        id="stack.{view.id}.tasks"
        label="Tasks, with a line of --- between them"
        placeholder={EXAMPLE}
        button="Add to List"
        primary={entries.length === 0}
        focused
        onsend={paste}
      >
        <Button onclick={() => send('openTasksFile', {})}>Open File…</Button>
        {#if entries.length > 0}<Button onclick={() => (pasting.value = undefined)}>Cancel</Button>{/if}
      </MessageForm>
    {/if}
    <div class="row add">
      <Button link onclick={() => insert({ kind: 'task', text: '' })}>Add Task</Button>
      <Button link onclick={() => insert({ kind: 'pause', text: '' })}>Add Pause</Button>
      {#if !isPasting}<Button link onclick={() => (pasting.value = true)}>Paste or Open Tasks…</Button>{/if}
    </div>
  {/if}
</section>

<style>
  .add {
    column-gap: 16px;
  }
</style>
