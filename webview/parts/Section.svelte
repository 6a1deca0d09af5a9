<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
</script>

<div class="stack tight">
  <h3>{title}</h3>
  {@render children()}
</div>
