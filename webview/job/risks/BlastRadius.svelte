<script lang="ts">
  import type { Risk } from '../../../src/domain/job/plan';
  import { counted } from '../../../src/domain/text';
  import { location, type Location } from '../../format';
  import { send } from '../../host.svelte';
  import { edge, isFile, layOut, radiiOf, type Box, type Radius } from './radius';

  let { risks }: { risks: Risk[] } = $props();

  const radii = $derived(radiiOf(risks));
  let chosen = $state(0);
  let width = $state(0);
  const radius = $derived(radii[chosen] ?? radii[0]);

  const fileName = (path: string) => path.slice(path.lastIndexOf('/') + 1);
  const nameOf = (subject: Radius['subject']) => (isFile(subject) ? fileName(subject.path) : subject.name);
</script>

{#snippet node(box: Box, place: Location, name: string, detail: string, central = false)}
  <foreignObject {...box}>
    <button
      type="button"
      class={['node', { central }]}
      title="Open {location(place)}"
      onclick={() => send('open', place)}
    >
      <span class={central ? 'name' : 'link'}>{name}</span>
      <span class="muted small">{detail}</span>
    </button>
  </foreignObject>
{/snippet}

{#if radius}
  {const { subject, files } = $derived(radius)}
  {const { centre, around, height } = $derived(layOut(files.length, width))}
  <div class="stack tight" role="group" aria-label="Blast radius">
    <div class="row">
      <h3>Blast radius</h3>
      {#each radii.length > 1 ? radii : [] as other, index (index)}
        <button
          type="button"
          class="choice small"
          title={location(other.subject)}
          aria-pressed={other === radius}
          onclick={() => (chosen = index)}
        >
          {nameOf(other.subject)}
        </button>
      {/each}
    </div>
    <div class="drawing" bind:clientWidth={width}>
      {#if width > 0}
        <svg {width} {height} role="group" aria-label="What depends on {subject.name}">
          {#each around as box, index (index)}<path d={edge(box, centre)} />{/each}
          {@render node(
            centre,
            subject,
            nameOf(subject),
            isFile(subject) ? 'file' : fileName(subject.path),
            true,
          )}
          {#each files as { first, uses }, index (first.path)}
            {#if around[index]}
              {@render node(
                around[index],
                first,
                fileName(first.path),
                isFile(subject) ? 'imports it' : counted(uses, 'caller'),
              )}
            {/if}
          {/each}
        </svg>
      {/if}
    </div>
    {#if width > 0 && files.length > around.length}
      <p class="muted small">
        And {counted(files.length - around.length, 'more file')}, listed with the risk.
      </p>
    {/if}
  </div>
{/if}

<style>
  .drawing {
    margin-top: 4px;
    overflow: hidden;
  }

  svg {
    display: block;
  }

  path {
    fill: none;
    stroke: var(--muted);
    stroke-opacity: 0.6;
  }

  .node {
    display: grid;
    align-content: center;
    width: 100%;
    height: 100%;
    padding: 0 6px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    line-height: 1.25;
    text-align: center;
  }

  .node:hover {
    background: var(--vscode-list-hoverBackground);
  }

  .node:focus-visible {
    outline-width: 2px;
    outline-offset: -2px;
  }

  .node span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .central {
    border-color: var(--accent);
    background: color-mix(in srgb, var(--accent) 10%, transparent);
  }

  .name {
    font-weight: 600;
  }

  .choice {
    padding: 0 8px;
    border: 1px solid var(--line);
    border-radius: 10px;
  }

  .choice[aria-pressed='true'] {
    border-color: var(--vscode-inputOption-activeBorder);
    color: var(--vscode-inputOption-activeForeground);
    background: var(--vscode-inputOption-activeBackground);
  }
</style>
