<script lang="ts">
  import { untrack } from 'svelte';
  import { problemOf } from '../../../src/domain/problem';
  import type { Proof } from '../../../src/domain/proof/proof';
  import Icon from '../../controls/Icon.svelte';
  import { facts, runTime } from '../../format';
  import { call } from '../../host.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';

  let { run }: { run: Proof['runs'][number] } = $props();

  const { command, folder, ending, milliseconds, on } = $derived(run);
  let open = $state(false);
  // A redraw of the job must not fetch it again, which would lose the reader's place.
  const output = () => untrack(() => call('viewRun', { runId: run.id }));
</script>

<li>
  <details bind:open>
    <summary title="Show the output">
      <Icon name={open ? 'chevron-down' : 'chevron-right'} />
      <span class="code">{command}</span>
      <span class="muted small">
        {facts(
          folder ? `in ${folder}` : 'in the root folder',
          on === 'base' ? 'before' : 'after',
          ending.replace('-', ' '),
          runTime(milliseconds),
        )}
      </span>
    </summary>
    {#if open}
      {#await output() then { output: text }}
        <TextBlock label="Output of {command}" text={text || 'It printed nothing.'} />
      {:catch error}
        <p class="prose" role="alert">{problemOf(error).message}</p>
      {/await}
    {/if}
  </details>
</li>

<style>
  li {
    container-type: inline-size;
  }

  summary {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 0 4px;
    min-height: 24px;
    border-radius: var(--radius);
    cursor: pointer;
  }

  .code {
    margin-inline-end: 8px;
  }

  summary:hover {
    background: var(--vscode-list-hoverBackground);
  }

  details:not([open]) .code {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  details[open] {
    padding-bottom: 8px;
  }

  @container (max-width: 400px) {
    .muted {
      grid-area: 2 / 2;
    }
  }
</style>
