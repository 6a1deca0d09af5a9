<script lang="ts">
  import Icon from '../controls/Icon.svelte';

  let { paths }: { paths: string[] } = $props();
</script>

{#if paths.length > 0}
  <div class="marked">
    <Icon name="shield" tone="warning" />
    <div>
      <h3>Writes outside the plan were blocked</h3>
      <ul>
        {#each paths as path, index (index)}<li>{path}</li>{/each}
      </ul>
    </div>
  </div>
{/if}
