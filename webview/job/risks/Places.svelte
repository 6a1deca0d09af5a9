<script lang="ts">
  import { tick } from 'svelte';
  import type { Place } from '../../../src/domain/place';
  import PlaceLink from '../../parts/PlaceLink.svelte';

  let { places }: { places: Place[] } = $props();

  const SHOWN_AT_FIRST = 3;
  let showsAll = $state(false);
  const shown = $derived(
    showsAll || places.length <= SHOWN_AT_FIRST + 1 ? places : places.slice(0, SHOWN_AT_FIRST),
  );

  async function showAll({ currentTarget }: { currentTarget: HTMLElement }) {
    const lastShown = currentTarget.previousElementSibling;
    showsAll = true;
    await tick();
    if (lastShown?.nextElementSibling instanceof HTMLElement) lastShown.nextElementSibling.focus();
  }
</script>

{#each shown as place, index (index)}
  <!-- A whole file is given as its first line. -->
  <PlaceLink {place} label={place.end === 1 ? place.path : undefined} />
{/each}
{#if shown.length < places.length}
  <button type="button" class="link" onclick={showAll}>Show {places.length - shown.length} More</button>
{/if}
