<script lang="ts">
  import { location, type Location } from '../format';
  import { send } from '../host.svelte';

  let { place, label }: { place: Location; label?: string } = $props();
</script>

<button type="button" class="link" title="Open {location(place)}" onclick={() => send('open', place)}>
  {label ?? location(place)}
</button>
