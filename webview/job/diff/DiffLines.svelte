<script lang="ts">
  import { untrack } from 'svelte';
  import Code from './Code.svelte';
  import { highlightDiff, type Line } from './highlight';

  let { path, lines, openDelimiter }: { path: string; lines: Line[]; openDelimiter?: string } = $props();

  const SIGNS = { added: '+', removed: '−', context: '' };
  const digits = $derived(String(Math.max(100, ...lines.map(({ number = 0 }) => number))).length);
  // Every redraw of the job brings equal lines in new objects, which need not be highlighted again.
  const content = $derived(JSON.stringify([path, lines, openDelimiter]));
  const highlighted = $derived(content ? untrack(() => highlightDiff(path, lines, openDelimiter)) : []);
</script>

<div style:--digits={digits}>
  {#each highlighted as { kind, number, tokens }, index (index)}
    <div class="line code diff-{kind}">
      <span class={['number', { muted: kind === 'context' }]} aria-hidden="true">{number}</span>
      <span class="sign">{SIGNS[kind]}</span>
      <Code {tokens} />
    </div>
  {/each}
</div>

<style>
  .line {
    display: flex;
    min-height: 1lh;
    padding-inline: 4px 8px;
    color: var(--vscode-editor-foreground);
    tab-size: 4;
  }

  .number,
  .sign {
    flex: none;
    user-select: none;
  }

  .number {
    width: calc(var(--digits) * 1ch);
    text-align: end;
    white-space: nowrap;
  }

  .sign {
    width: 3ch;
    text-align: center;
  }
</style>
