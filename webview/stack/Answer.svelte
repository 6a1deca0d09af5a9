<script lang="ts">
  import type { Piece } from '../../src/domain/stack/chat';
  import PlaceLink from '../parts/PlaceLink.svelte';
  import Words from '../parts/Words.svelte';

  let { pieces, opens }: { pieces: Piece[]; opens?: 'openChanged' } = $props();
</script>

{#if pieces.length > 0}
  <div class="prose" dir="auto">
    {#each pieces as piece, index (index)}
      {#if piece.kind === 'citation'}
        <PlaceLink place={piece.place} label={piece.text} {opens} />
      {:else if piece.kind === 'unfounded'}
        <span><s>{piece.text}</s> <span class="muted small">(not in the repository)</span></span>
      {:else if piece.kind === 'code'}
        <pre class="command">{piece.text}</pre>
      {:else}
        <Words text={piece.text} />
      {/if}
    {/each}
  </div>
{/if}

<style>
  pre {
    margin: 8px 0;
  }
</style>
