<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { MAX_ROUNDS, MAX_STEPS, type Chain, type Step, type StepRole } from '../../src/domain/chain/chain';
  import { canRename, withChange, withMove, withoutStep, withStep } from '../../src/domain/chain/edits';
  import type { ScreenOf } from '../../src/protocol/panel';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Select from '../controls/Select.svelte';
  import { ask } from '../host.svelte';
  import AddStep from './AddStep.svelte';
  import Chip from './Chip.svelte';
  import Diagram, { type StepStatus } from './Diagram.svelte';
  import { editedChain } from './edited.svelte';
  import StepEditor from './StepEditor.svelte';

  let { screen, saved }: { screen: ScreenOf<'chains'>; saved: Chain } = $props();

  const ROUNDS = Array.from({ length: MAX_ROUNDS }, (_, index) => `${index + 1}`);
  const HAS_PROBLEM: StepStatus = { text: 'has a problem', mark: { name: 'error', tone: 'bad' } };

  const edited = editedChain(
    untrack(() => `chain.${screen.repository}.${saved.name}`),
    () => saved,
  );
  const { steps, maxRounds } = $derived(edited.chain);
  const statuses = $derived(
    steps.map((_, index) => (edited.problems.some(({ step }) => step === index) ? HAS_PROBLEM : undefined)),
  );
  let adding = $state(false);
  let plus: HTMLElement;
  let diagram: HTMLElement;
  /** A new object opens the step editor anew; a move only changes its index. */
  let opened = $state<{ index: number }>();

  const change = (index: number, fields: Partial<Step>) =>
    edited.change({ steps: withChange(steps, index, fields) });
  const focusPlus = () => plus.querySelector('button')?.focus();

  async function pickModel(index: number, { role, model }: Step) {
    const picked = await ask('pickStepModel', { role, model });
    if (picked) change(index, { model: picked.model });
  }

  function add(role?: StepRole) {
    adding = false;
    focusPlus();
    if (!role) return;
    const added = withStep(steps, role);
    edited.change({ steps: added.steps });
    opened = { index: added.index };
  }

  function remove(index: number) {
    opened = undefined;
    edited.change({ steps: withoutStep(steps, index) });
    focusPlus();
  }

  function move(place: { index: number }, by: number) {
    edited.change({ steps: withMove(steps, place.index, place.index + by) });
    place.index += by;
  }

  /** Drops what is unsaved, and closes the step editor. */
  export async function startOver() {
    const index = opened?.index ?? -1;
    opened = undefined;
    edited.discard();
    await tick();
    const step = diagram.querySelectorAll<HTMLElement>('li button')[index];
    if (step) step.focus();
    else focusPlus();
  }
</script>

<ol class="row chips" aria-label="Steps">
  {#each steps as step, index (index)}
    <Chip {step} {screen} onpick={() => pickModel(index, step)} onremove={() => remove(index)} />
  {/each}
  <li class="plus" bind:this={plus}>
    <IconButton
      icon="add"
      label="Add Step"
      pressed={adding}
      disabled={steps.length >= MAX_STEPS}
      onclick={() => (adding = !adding)}
    />
  </li>
</ol>
{#if adding}<AddStep {steps} onclose={add} />{/if}

<div class="columns">
  <div class="stack" bind:this={diagram}>
    <Diagram {steps} {statuses} selected={opened?.index} onselect={(index) => (opened = { index })} />
    <div class="row">
      <span aria-hidden="true">Rounds, at most</span>
      <Select
        label="Rounds"
        options={ROUNDS}
        bind:value={() => `${maxRounds}`, (rounds) => edited.change({ maxRounds: Number(rounds) })}
      />
    </div>
  </div>
  {#key opened}
    {const place = untrack(() => opened)}
    {const step = $derived(place && steps[place.index])}
    {#if place && step}
      <StepEditor
        {step}
        earlier={steps.slice(0, place.index)}
        isLast={place.index === steps.length - 1}
        isFreeName={(name) => canRename(steps, place.index, name)}
        onchange={(fields) => change(place.index, fields)}
        onpick={() => pickModel(place.index, step)}
        onmove={(by) => move(place, by)}
      />
    {:else}
      <p class="muted">Select a step in the diagram to set its prompt, time-out and loop.</p>
    {/if}
  {/key}
</div>

<!-- Last, so that nothing moves while a variable is half typed. -->
{#if edited.problems.length > 0}
  <div class="marked problems" role="alert">
    <Icon name="error" tone="bad" />
    <div>
      {#each edited.problems as { message }, index (index)}<p>{message}</p>{/each}
      <p class="muted">
        Until this is fixed, jobs use the chain as it was. <Button link onclick={startOver}>
          Discard Edits
        </Button>
      </p>
    </div>
  </div>
{:else if edited.hasConflict}
  <div class="marked problems" role="alert">
    <Icon name="warning" tone="warning" />
    <div class="row">
      This chain was changed elsewhere, so your edits are not saved.
      <Button link onclick={edited.overwrite}>Overwrite</Button>
      <Button link onclick={startOver}>Discard Edits</Button>
    </div>
  </div>
{/if}

<style>
  .chips {
    align-items: stretch;
  }

  .plus {
    align-self: center;
  }

  .problems {
    position: sticky;
    bottom: 0;
    padding: 6px 0;
    background: var(--vscode-editor-background);
  }

  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 20px 32px;
    margin-top: 8px;
  }

  @media (min-width: 640px) {
    .columns {
      grid-template-columns: max-content minmax(0, 1fr);
    }
  }
</style>
