<script lang="ts">
  import Icon from '../controls/Icon.svelte';

  let { notices }: { notices: string[] } = $props();
</script>

{#if notices.length > 0}
  <ul class="stack tight">
    {#each notices as notice, index (index)}
      <li class="marked"><Icon name="info" tone="accent" /><span class="prose">{notice}</span></li>
    {/each}
  </ul>
{/if}
