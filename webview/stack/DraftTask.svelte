<script lang="ts">
  import type { Entry } from '../../src/domain/stack/stack';
  import IconButton from '../controls/IconButton.svelte';
  import TextArea from '../controls/TextArea.svelte';
  import { capitalised } from '../format';
  import { send } from '../host.svelte';
  import { typed } from './typed.svelte';

  interface Props {
    entry: Entry;
    position: number;
    /** Among those that can still be moved. */
    isFirst: boolean;
    isLast: boolean;
    focused: boolean;
    oninsert: (kind: Entry['kind']) => unknown;
    onremove: (text: string) => unknown;
  }
  let { entry, position, isFirst, isLast, focused, oninsert, onremove }: Props = $props();

  const name = $derived(`${entry.kind} ${position}`);
  const text = typed(
    () => entry.text,
    (next) => send('editStack', { type: 'write', entryId: entry.id, text: next }),
  );

  let mover: Element | null = null;
  function move(by: -1 | 1) {
    mover = document.activeElement;
    return send('editStack', { type: 'move', entryId: entry.id, by });
  }
  // Moving an element in the page takes the focus from it.
  $effect(() => {
    if (position && mover instanceof HTMLElement) mover.focus();
    mover = null;
  });
</script>

<div class="draft">
  <TextArea
    label={capitalised(name)}
    placeholder={entry.kind === 'pause' ? 'What you will do by hand here' : 'The first line is its title'}
    rows={1}
    {focused}
    bind:value={text.value}
  />
  <div class="tools">
    <IconButton icon="arrow-up" label="Move {name} up" disabled={isFirst} onclick={() => move(-1)} />
    <IconButton icon="arrow-down" label="Move {name} down" disabled={isLast} onclick={() => move(1)} />
    <IconButton icon="add" label="Insert a task before {name}" onclick={() => oninsert('task')} />
    <IconButton icon="debug-pause" label="Insert a pause before {name}" onclick={() => oninsert('pause')} />
    <IconButton icon="close" label="Remove {name}" onclick={() => onremove(text.value)} />
  </div>
</div>

<style>
  .draft {
    position: relative;
    padding-top: 4px;
  }

  .tools {
    position: absolute;
    inset: -1px 0 auto auto;
    display: flex;
  }
</style>
