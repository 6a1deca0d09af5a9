<script lang="ts">
  import { tick } from 'svelte';
  import { MemoryEntry, MemoryScope } from '../../src/domain/memory';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Select from '../controls/Select.svelte';
  import TextArea from '../controls/TextArea.svelte';
  import { capitalised, day, facts } from '../format';
  import { send } from '../host.svelte';
  import Words from '../parts/Words.svelte';
  import { unsent } from '../unsent.svelte';

  let { entry, onsave }: { entry: MemoryEntry; onsave: (id: string) => void } = $props();

  /** Only the fields that the user has changed, and the text that they started from. */
  const Edit = MemoryEntry.pick({ text: true, scope: true })
    .extend({ seenText: MemoryEntry.shape.text })
    .partial();
  const AUTHORS = { user: 'by you', model: 'by a model', job: 'from a job', other: undefined };

  const { id, kind, text, scope, author, updatedAt } = $derived(entry);
  const edit = unsent(() => `memory ${id}`, Edit);
  const change = (changes: Partial<MemoryEntry>) =>
    (edit.value = { seenText: text, ...edit.value, ...changes });
  const hasConflict = $derived(edit.value?.text !== undefined && (edit.value.seenText ?? text) !== text);
  let row: HTMLElement;

  async function close() {
    edit.value = undefined;
    await tick();
    row?.querySelector('button')?.focus();
  }

  async function save() {
    const savedId = id;
    if (!(await send('editMemory', { ...edit.value, id, seenText: text }))) return;
    onsave(savedId);
    await close();
  }
</script>

<li class="stack tight" bind:this={row}>
  <div class="marked">
    <p class="grow about">
      <strong>{capitalised(kind.replaceAll('-', ' '))}</strong>
      <span class="muted small">
        {facts(
          scope === 'global' && 'all projects',
          AUTHORS[author],
          updatedAt !== undefined && day(updatedAt),
          id,
        )}
      </span>
    </p>
    {#if !edit.value}
      <IconButton icon="edit" label="Edit" onclick={() => change({})} />
      <IconButton icon="trash" label="Delete…" onclick={() => send('deleteMemory', { id })} />
    {/if}
  </div>
  {#if edit.value}
    <TextArea
      label="Text"
      focused
      onsubmit={save}
      bind:value={() => edit.value?.text ?? text, (next) => change({ text: next })}
    />
    {#if hasConflict}
      <p class="marked" role="alert">
        <Icon name="warning" tone="warning" />
        <span class="prose" dir="auto">It was changed elsewhere, and now reads: {text}</span>
      </p>
    {/if}
    <div class="row form">
      <Select
        label="Scope"
        options={MemoryScope.options}
        bind:value={() => edit.value?.scope ?? scope, (next) => change({ scope: next })}
      />
      <Button primary disabled={edit.value.text?.trim() === ''} onclick={save}>
        {hasConflict ? 'Overwrite' : 'Save'}
      </Button>
      <Button onclick={close}>Cancel</Button>
    </div>
  {:else}
    <p class="prose" dir="auto"><Words {text} /></p>
  {/if}
</li>

<style>
  li {
    padding: 8px 0 12px;
    border-top: 1px solid var(--line);
  }

  .about {
    padding-top: 2px;
  }

  strong {
    margin-inline-end: 4px;
    font-weight: 600;
  }

  .form {
    margin-top: 4px;
  }
</style>
