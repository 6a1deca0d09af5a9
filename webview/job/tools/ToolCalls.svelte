<script lang="ts">
  import { useToolRows } from './rows';
  import ToolCall from './ToolCall.svelte';

  interface Props {
    attemptIds: string[];
    running: boolean;
    /** Scrolls, and keeps its end in view unless the reader has scrolled up or unfolded a call. */
    follow?: boolean;
  }
  let { attemptIds, running, follow = false }: Props = $props();

  const rowsOf = useToolRows();
  const rows = $derived(rowsOf(attemptIds));
  const count = $derived(rows.length);
  // A reply's calls run in order, and only those of the last can be under way.
  const underWay = $derived(
    running ? rows.find(({ outcome, callId }) => !outcome && callId === rows.at(-1)?.callId) : undefined,
  );
  let atEnd = true;

  function followEnd(element: HTMLElement) {
    if (count > 0 && atEnd && !element.querySelector('[open]')) element.scrollTop = element.scrollHeight;
  }
</script>

{#if count > 0}
  <ol
    class={{ follow }}
    aria-label="Tool calls"
    onscroll={({ currentTarget: box }) => (atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 24)}
    {@attach follow && followEnd}
  >
    {#each rows as row (`${row.callId} ${row.index}`)}
      <li><ToolCall {row} running={row === underWay} /></li>
    {/each}
  </ol>
{/if}

<style>
  li {
    position: relative;
  }

  .follow {
    max-height: min(420px, 50vh);
    /* Leaves room for the focus outline. */
    margin: -2px;
    padding: 2px;
    overflow-y: auto;
  }
</style>
