<script lang="ts" module>
  import type { Mark } from '../controls/Icon.svelte';

  /** A step’s status in a job. */
  export interface StepStatus {
    text: string;
    mark: Mark;
    /** The job is here. */
    current?: boolean;
    /** It sent the work back, and so began this round. */
    looped?: boolean;
  }
</script>

<script lang="ts">
  import type { Step } from '../../src/domain/chain/chain';
  import Icon from '../controls/Icon.svelte';
  import { ROLES } from './roles';

  interface Props {
    steps: Step[];
    statuses?: (StepStatus | undefined)[];
    selected?: number;
    /** Makes the steps buttons. */
    onselect?: (index: number) => void;
  }
  let { steps, statuses = [], selected, onselect }: Props = $props();

  // The shortest loop lies innermost, so that loops to one coder do not cross.
  const loops = $derived(
    steps
      .map((step, from) => ({ from, to: steps.findIndex(({ id }) => id === step.loopTo) }))
      .filter(({ from, to }) => to >= 0 && to < from)
      .sort((a, b) => a.from - a.to - (b.from - b.to)),
  );
</script>

{#snippet node({ id, role, loopTo }: Step, status?: StepStatus)}
  <Icon name={ROLES[role].icon} />
  <span class="name">{id}</span>
  <span class="muted small role">{role === id ? '' : role}</span>
  {#if loopTo}<span class="unseen">, loops to {loopTo}</span>{/if}
  {#if status}<Icon {...status.mark} /><span class="unseen">, {status.text}</span>{/if}
{/snippet}

<!-- A step spans two rows, so that a loop can start and end at its middle. -->
<ol aria-label="Diagram" style:--loops={Math.max(1, loops.length)}>
  {#each steps as step, index (index)}
    {const status = $derived(statuses[index])}
    <li
      class="step"
      style:grid-row="{2 * index + 1} / span 2"
      aria-current={status?.current ? 'step' : undefined}
    >
      {#if onselect}
        <button type="button" class="node" aria-pressed={index === selected} onclick={() => onselect(index)}>
          {@render node(step, status)}
        </button>
      {:else}
        <div class="node" title={status?.text}>{@render node(step, status)}</div>
      {/if}
    </li>
  {/each}
  {#each loops as { from, to }, lane (from)}
    <li
      class={['loop', { taken: statuses[from]?.looped }]}
      style:grid-row="{2 * to + 2} / {2 * from + 2}"
      style:grid-column="2 / span {lane + 1}"
      aria-hidden="true"
    ></li>
  {/each}
</ol>

<style>
  ol {
    --edge: color-mix(in srgb, var(--vscode-foreground) 55%, var(--vscode-editor-background));
    display: grid;
    grid-template-columns: minmax(0, 220px) 22px repeat(calc(var(--loops) - 1), 12px);
    grid-auto-rows: 22px;
    margin-block: -7px;
  }

  .step {
    position: relative;
    display: grid;
    grid-column: 1;
    align-items: center;
  }

  .node {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    height: 28px;
    padding: 0 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    white-space: nowrap;
  }

  .name,
  .role {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .role {
    flex: 1;
    text-align: end;
  }

  button:hover {
    background: var(--vscode-list-hoverBackground);
  }

  [aria-pressed='true'],
  [aria-current='step'] .node {
    border-color: var(--vscode-focusBorder);
    background: color-mix(in srgb, var(--vscode-focusBorder) 12%, transparent);
    font-weight: 600;
  }

  .step + .step::before,
  .step + .step::after,
  .loop::before {
    content: '';
    position: absolute;
    box-sizing: border-box;
    border: solid var(--edge);
  }

  .step + .step::before {
    top: -8px;
    left: 16px;
    height: 15px;
    border-width: 0 0 0 1px;
  }

  .step + .step::after {
    top: 0;
    left: 13.5px;
    width: 6px;
    height: 6px;
    border-width: 0 1px 1px 0;
    rotate: 45deg;
  }

  .loop {
    position: relative;
    border: 1px solid var(--edge);
    border-left: 0;
    border-radius: 0 8px 8px 0;
  }

  .loop::before {
    top: -3.5px;
    left: 2px;
    width: 6px;
    height: 6px;
    border-width: 0 0 1px 1px;
    rotate: 45deg;
  }

  .taken {
    --edge: var(--warning);
    z-index: 1;
  }
</style>
