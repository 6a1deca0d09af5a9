<script lang="ts">
  import { diffLines } from '../../../src/protocol/diff-lines';

  let { label, patch }: { label: string; patch: string } = $props();

  const SIGNS = { added: '+', removed: '−', context: '' };
  const lines = $derived(diffLines(patch));
</script>

<!-- What scrolls must be reachable by keyboard. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="diff" role="group" aria-label={label} tabindex="0">
  {#each lines as line, index (index)}
    {#if 'number' in line}
      <div class="line code {line.kind}">
        <span class="number" aria-hidden="true">{line.number}</span>
        <span class="sign">{SIGNS[line.kind]}</span>
        <span class="prose grow">{line.text}</span>
      </div>
    {:else}
      <p class="small {line.kind}">{line.text}</p>
    {/if}
  {/each}
</div>

<style>
  .diff {
    max-height: min(360px, 55vh);
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    color: var(--vscode-editor-foreground);
  }

  .file,
  .gap {
    padding: 3px 8px;
    background: var(--vscode-textCodeBlock-background);
  }

  .line {
    display: flex;
    padding-inline-end: 8px;
    tab-size: 4;
  }

  .number,
  .sign {
    flex: none;
    user-select: none;
  }

  .number {
    min-width: 4ch;
    color: var(--muted);
    text-align: end;
  }

  .sign {
    width: 3ch;
    text-align: center;
  }

  .removed {
    background: var(--vscode-diffEditor-removedLineBackground);
  }

  .added {
    background: var(--vscode-diffEditor-insertedLineBackground);
  }
</style>
