<script lang="ts">
  import { facts } from '../format';

  let { reasons }: { reasons: string[] } = $props();
</script>

{#if reasons.length > 0}<p class="muted small">{facts(...reasons)}</p>{/if}
