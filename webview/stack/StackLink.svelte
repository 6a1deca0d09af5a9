<script lang="ts">
  import type { StackPlace } from '../../src/domain/stack/stack';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { send } from '../host.svelte';

  let { place }: { place: StackPlace } = $props();
</script>

<p class="row">
  <Icon name="layers" />Task {place.position} of a stack, and merged with it.
  <Button link onclick={() => send('showStack', { stackId: place.id })}>Show Stack</Button>
</p>
