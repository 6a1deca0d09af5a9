<script lang="ts">
  import { diffLines } from '../../../src/protocol/diff-lines';
  import DiffLines from './DiffLines.svelte';
  import type { Line } from './highlight';

  let { label, patch }: { label: string; patch: string } = $props();

  const hunks = $derived.by(() => {
    const found: { path: string; heading: string; lines: Line[] }[] = [];
    for (const line of diffLines(patch)) {
      if ('number' in line) found.at(-1)?.lines.push(line);
      else found.push({ path: line.text || (found.at(-1)?.path ?? ''), heading: line.text, lines: [] });
    }
    return found;
  });
</script>

<!-- What scrolls must be reachable by keyboard. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="diff" role="group" aria-label={label} tabindex="0">
  {#each hunks as { path, heading, lines }, index (index)}
    <p class="small">{heading}</p>
    <DiffLines {path} {lines} />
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

  p {
    padding: 3px 8px;
    background: var(--vscode-textCodeBlock-background);
  }
</style>
