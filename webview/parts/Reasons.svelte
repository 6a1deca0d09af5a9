<script lang="ts">
  import { facts } from '../format';
  import Words from './Words.svelte';

  let { reasons }: { reasons: string[] } = $props();
</script>

{#if reasons.length > 0}<p class="muted small"><Words text={facts(...reasons)} /></p>{/if}
