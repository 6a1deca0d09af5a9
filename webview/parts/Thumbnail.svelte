<script lang="ts">
  import { untrack } from 'svelte';
  import { call } from '../host.svelte';

  let { id, name }: { id: string; name: string } = $props();

  // An id is a hash, so what it names never changes.
  const loading = untrack(() => call('viewImage', { id })).catch(() => undefined);
</script>

<div>
  {#await loading then image}
    {#if image}<img src="data:{image.mediaType};base64,{image.data}" alt={name} />{/if}
  {/await}
</div>

<style>
  div {
    height: 84px;
    background: var(--vscode-textCodeBlock-background);
  }

  img {
    display: block;
    width: 100%;
    height: 100%;
    object-fit: scale-down;
  }
</style>
