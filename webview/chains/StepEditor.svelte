<script lang="ts">
  import { isReadOnly, judges, writes, type Step } from '../../src/domain/chain/chain';
  import { VARIABLES } from '../../src/domain/chain/template';
  import Button from '../controls/Button.svelte';
  import Checkbox from '../controls/Checkbox.svelte';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Select from '../controls/Select.svelte';
  import TextArea from '../controls/TextArea.svelte';
  import TextField from '../controls/TextField.svelte';
  import { ROLES } from './roles';

  interface Props {
    step: Step;
    earlier: Step[];
    isLast: boolean;
    isFreeName: (name: string) => boolean;
    onchange: (change: Partial<Step>) => void;
    onpick: () => unknown;
    onmove: (by: number) => void;
  }
  let { step, earlier, isLast, isFreeName, onchange, onpick, onmove }: Props = $props();

  const NOWHERE = '(nowhere)';
  const coders = $derived(earlier.filter(({ role }) => role === 'coder').map(({ id }) => id));
  const targets = $derived([...new Set([NOWHERE, ...coders, step.loopTo ?? NOWHERE])]);
  // Each is taken when the field is left, so that no loop follows a name that is half typed.
  const { id, timeoutMinutes: savedMinutes } = $derived(step);
  let name = $derived(id);
  let minutes = $derived(savedMinutes?.toString() ?? '');
  const isTaken = $derived(!isFreeName(name.trim()));

  function takeFields() {
    const timeoutMinutes = minutes.trim() ? Number(minutes.replace(',', '.')) || 0 : undefined;
    onchange({ id: isTaken ? id : name.trim(), timeoutMinutes });
  }
</script>

<section class="stack" aria-label="Step">
  <div class="row">
    <h3 class="grow">
      {ROLES[step.role].name} <span class="muted purpose">{ROLES[step.role].purpose}</span>
    </h3>
    <IconButton
      icon="arrow-up"
      label="Move Earlier"
      disabled={earlier.length === 0}
      onclick={() => onmove(-1)}
    />
    <IconButton icon="arrow-down" label="Move Later" disabled={isLast} onclick={() => onmove(1)} />
  </div>
  <div class="fields" onchange={takeFields}>
    <TextField label="Name" bind:value={name} />
    <TextField label="Time-out in minutes" placeholder="None" bind:value={minutes} />
  </div>
  {#if isTaken}
    <p class="marked" role="alert">
      <Icon name="error" tone="bad" />Another step is named “{name.trim()}”. Choose a different name.
    </p>
  {/if}
  {#if step.role !== 'verify'}
    <p>Model: <Button link onclick={onpick}>{step.model ?? 'The role’s model'}</Button></p>
  {/if}
  {#if judges(step.role)}
    <div class="row">
      <span aria-hidden="true">Loops back to</span>
      {#key targets.join()}
        <Select
          label="Loops back to"
          options={targets}
          bind:value={
            () => step.loopTo ?? NOWHERE, (to) => onchange({ loopTo: to === NOWHERE ? undefined : to })
          }
        />
      {/key}
    </div>
  {/if}
  {#if step.role !== 'verify'}
    {#if !writes(step.role)}
      <div>
        <Checkbox
          label="Read-only"
          checked={isReadOnly(step)}
          onchange={(on) => onchange({ readOnly: on ? undefined : false })}
        />
        <p class="muted small">
          If an external agent writes anyway, that is undone and the step is inconclusive.
        </p>
      </div>
    {/if}
    <TextArea
      label="Prompt"
      placeholder="Instructions to add to the role’s own prompt."
      rows={3}
      bind:value={() => step.prompt ?? '', (prompt) => onchange({ prompt: prompt || undefined })}
    />
    <dl class="small">
      {#each Object.entries(VARIABLES) as [variable, meaning] (variable)}
        <dt class="code">${variable}</dt>
        <dd class="muted">{meaning}</dd>
      {/each}
    </dl>
  {/if}
</section>

<style>
  .purpose {
    margin-inline-start: 6px;
    font-weight: normal;
  }

  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
    gap: 12px;
  }

  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: baseline;
    gap: 0 12px;
  }
</style>
