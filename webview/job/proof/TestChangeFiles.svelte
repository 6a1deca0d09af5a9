<script lang="ts">
  import { untrack } from 'svelte';
  import { problemOf } from '../../../src/domain/problem';
  import { counted } from '../../../src/domain/text';
  import { call } from '../../host.svelte';
  import SideBySide from './SideBySide.svelte';

  let { id }: { id: string } = $props();

  // An id stands for one set of edits, so a redraw of the job need not fetch them again.
  const files = untrack(() => call('viewTestChange', { id }));
</script>

{#await files then compared}
  {#each compared as { path, rows, more } (path)}
    <div class="stack tight">
      <p class="muted small">{path}</p>
      {#if rows.length > 0}<SideBySide {path} {rows} />{:else}<p>It has no changed text to show.</p>{/if}
      {#if more > 0}<p class="small">Open Diff shows {counted(more, 'more changed line')}.</p>{/if}
    </div>
  {/each}
{:catch error}
  <p class="prose" role="alert">{problemOf(error).message}</p>
{/await}
