<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import { act } from '../../host.svelte';

  let { canRun }: { canRun: boolean } = $props();
</script>

<div class="marked">
  <Icon name="circle-slash" tone="warning" />
  <p>
    No tests have run on this change.
    {#if canRun}<Button link onclick={() => act({ type: 'reprove' })}>Run Tests</Button>{/if}
  </p>
</div>
