<script lang="ts">
  import { send } from '../host.svelte';

  let { title, url }: { title: string; url?: string } = $props();
</script>

{#if url}
  <!-- Whoever wrote the page chose its title, so the host stands beside it. -->
  <button type="button" class="link" title={url} onclick={() => send('openLink', { url })}>{title}</button>
  <span class="muted small">{new URL(url).host}</span>
{:else}
  <span>{title}</span>
{/if}
