<script lang="ts">
  import Button from '../../controls/Button.svelte';

  let { names, shown }: { names: string[]; shown: number } = $props();

  let showsAll = $state(false);
</script>

<ul class="muted small">
  {#each showsAll ? names : names.slice(0, shown) as name, index (index)}<li>{name}</li>{/each}
  {#if names.length > shown}
    <li>
      <Button link onclick={() => (showsAll = !showsAll)}>
        {showsAll ? 'Show Fewer' : `Show ${(names.length - shown).toLocaleString('en')} More`}
      </Button>
    </li>
  {/if}
</ul>
