<script lang="ts">
  import './syntax.css';
  import type { Token } from './highlight';

  let { tokens }: { tokens: Token[] } = $props();
</script>

<span class="syntax prose grow">
  {#each tokens as { text, scope, isChanged }, index (index)}
    <span class={[scope, { changed: isChanged }]}>{text}</span>
  {/each}
</span>

<style>
  .changed {
    border-radius: 2px;
    background: color-mix(in srgb, var(--changed-text, transparent) 70%, transparent);
  }
</style>
