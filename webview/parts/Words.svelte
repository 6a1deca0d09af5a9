<script lang="ts">
  let { text }: { text: string } = $props();

  // Names between backticks are set as code. That is all the Markdown that the panel reads.
  const pieces = $derived(text.split(/(?<!`)`([^`\n]{1,120})`(?!`)/));
</script>

{#each pieces as piece, index (index)}
  {#if index % 2 === 1}<span class="code">{piece}</span>{:else}{piece}{/if}
{/each}

<style>
  span {
    padding: 0 3px;
    border-radius: 3px;
    background: color-mix(in srgb, var(--vscode-foreground) 8%, transparent);
  }
</style>
