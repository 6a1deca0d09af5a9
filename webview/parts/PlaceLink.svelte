<script lang="ts">
  import { location, type Location } from '../format';
  import { send } from '../host.svelte';

  interface Props {
    place: Location;
    label?: string;
    /** The user's file, the job's version of it, or whichever holds a proof's line. */
    opens?: 'open' | 'openChanged' | 'openProven';
  }
  let { place, label, opens = 'open' }: Props = $props();
</script>

<button type="button" class="link" title="Open {location(place)}" onclick={() => send(opens, place)}>
  {label ?? location(place)}
</button>
