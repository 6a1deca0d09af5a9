<script lang="ts">
  import { counted } from '../../../src/domain/text';
  import type { ShownHunk } from '../../../src/protocol/shown-change';
  import Button from '../../controls/Button.svelte';
  import DiffLines from './DiffLines.svelte';
  import type { Line } from './highlight';

  let { hunk }: { hunk: ShownHunk } = $props();

  /** For each side. */
  const LINES_AT_FIRST = 20;
  const LINES_A_CLICK = 500;
  let shown = $state(LINES_AT_FIRST);

  const linesOf = (kind: Line['kind'], texts: string[], first?: number): Line[] =>
    texts.map((text, index) => ({ kind, text: text.replace(/\r?\n$/, ''), number: first && first + index }));

  const { path, offset, above, removed, added, below } = $derived(hunk);
  const hidden = $derived(Math.max(0, removed.length - shown) + Math.max(0, added.length - shown));
  const isNewFile = $derived(offset + removed.length + below.length === 0);
  // The numbers are those of the file before the change, as the editor shows it.
  const lines = $derived([
    ...linesOf('context', above, offset - above.length + 1),
    ...linesOf('removed', removed.slice(0, shown), offset + 1),
    ...linesOf('added', added.slice(0, shown), isNewFile ? 1 : undefined),
    ...linesOf('context', hidden > 0 ? [] : below, offset + removed.length + 1),
  ]);
</script>

<DiffLines {path} {lines} openDelimiter={hunk.openDelimiter} />
{#if hidden > 0 || shown > LINES_AT_FIRST}
  <p class="small">
    <Button link onclick={() => (shown = hidden > 0 ? shown + LINES_A_CLICK : LINES_AT_FIRST)}>
      {hidden > 0 ? `Show More (${counted(hidden, 'line')})` : 'Show Less'}
    </Button>
  </p>
{/if}

<style>
  p {
    padding: 2px 8px;
  }
</style>
