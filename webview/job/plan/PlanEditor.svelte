<script lang="ts">
  import { tick, untrack, type Snippet } from 'svelte';
  import { MAX_TASKS } from '../../../src/domain/job/plan';
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import IconButton from '../../controls/IconButton.svelte';
  import TextArea from '../../controls/TextArea.svelte';
  import { blankTask, errorIn, type PlanForm } from './form';
  import PlannedCommands from './PlannedCommands.svelte';
  import TaskFields from './TaskFields.svelte';

  interface Props {
    initial: PlanForm;
    onchange: (form: PlanForm) => void;
    onsave: (form: PlanForm) => unknown;
    /** Further buttons. */
    children: Snippet;
  }
  let { initial, onchange, onsave, children }: Props = $props();

  const form = $state(untrack(() => structuredClone(initial)));
  const error = $derived(errorIn(form));

  $effect(() => {
    const changed = $state.snapshot(form);
    untrack(() => onchange(changed));
  });

  async function move(from: number, to: number) {
    const button = document.activeElement;
    form.tasks.splice(to, 0, ...form.tasks.splice(from, 1));
    // An element that moves in the page loses the focus.
    await tick();
    if (button instanceof HTMLElement) button.focus();
  }
</script>

<TextArea label="Summary" rows={1} focused bind:value={form.summary} />
{#each form.tasks as task, index (task)}
  {const name = $derived(`task ${index + 1}`)}
  <div class="task stack" role="group" aria-label="Task {index + 1}">
    <div class="row">
      <h3 class="grow">Task {index + 1}</h3>
      <IconButton
        icon="arrow-up"
        label="Move {name} up"
        disabled={index === 0}
        onclick={() => move(index, index - 1)}
      />
      <IconButton
        icon="arrow-down"
        label="Move {name} down"
        disabled={index === form.tasks.length - 1}
        onclick={() => move(index, index + 1)}
      />
      <IconButton
        icon="trash"
        label="Remove {name}"
        disabled={form.tasks.length === 1}
        onclick={() => form.tasks.splice(index, 1)}
      />
    </div>
    <TaskFields bind:task={() => task, (changed) => (form.tasks[index] = changed)} />
  </div>
{/each}
<div>
  <Button disabled={form.tasks.length >= MAX_TASKS} onclick={() => form.tasks.push(blankTask())}>
    Add Task
  </Button>
</div>
<TextArea label="Tests needed, one on each line" rows={1} bind:value={form.tests} />
<PlannedCommands commands={form.commands} onremove={(index) => form.commands.splice(index, 1)} />
<div class="row footer">
  <Button primary disabled={error !== undefined} onclick={() => onsave($state.snapshot(form))}>
    Save Plan
  </Button>
  {@render children()}
  <p class="marked" role="status">
    {#if error}<Icon name="warning" tone="warning" />{error}{/if}
  </p>
</div>

<style>
  .task {
    gap: 8px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }

  .footer {
    position: sticky;
    bottom: 0;
    margin-bottom: -10px;
    padding: 10px 0;
    border-top: 1px solid var(--line);
    background: var(--vscode-editor-background);
  }

  :global(html):has(.footer) {
    scroll-padding-bottom: 80px;
  }
</style>
