<script lang="ts">
  import type { Hunk } from '../../../src/domain/hunks/hunk';
  import { counted } from '../../../src/domain/text';

  let { hunk }: { hunk: Hunk } = $props();

  /** For each side. The editor shows the rest. */
  const SHOWN_LINES = 20;
</script>

{#snippet side(lines: string[], kind: 'removed' | 'added')}
  {#each lines.slice(0, SHOWN_LINES) as line, index (index)}
    <div class="line code {kind}">
      <span class="sign">{kind === 'added' ? '+' : '−'}</span>
      <span class="prose grow">{line.replace(/\r?\n$/, '')}</span>
    </div>
  {/each}
  {#if lines.length > SHOWN_LINES}
    <p class="line small {kind}">and {counted(lines.length - SHOWN_LINES, `more ${kind} line`)}</p>
  {/if}
{/snippet}

{@render side(hunk.removed, 'removed')}
{@render side(hunk.added, 'added')}

<style>
  .line {
    display: flex;
    gap: 8px;
    padding: 0 8px;
    color: var(--vscode-editor-foreground);
    tab-size: 4;
  }

  .sign {
    user-select: none;
  }

  .removed {
    background: var(--vscode-diffEditor-removedLineBackground);
  }

  .added {
    background: var(--vscode-diffEditor-insertedLineBackground);
  }
</style>
