<script lang="ts">
  import type { Citation } from '../../src/domain/research';
  import { send } from '../host.svelte';

  let { number, title, url }: Omit<Citation, 'source'> = $props();
</script>

<p class="marked">
  <span class="muted number">[{number}]</span>
  <span>
    {#if url}
      <!-- Whoever wrote the page chose its title, so the host is shown beside it. -->
      <button type="button" class="link" title={url} onclick={() => send('openLink', { url })}>
        {title}
      </button>
      <span class="muted small">{new URL(url).host}</span>
    {:else}
      {title}
    {/if}
  </span>
</p>

<style>
  .number {
    flex: none;
  }
</style>
