<script lang="ts">
  import { UNSURE } from '../../src/domain/job/understanding';
  import Section from './Section.svelte';
  import Words from './Words.svelte';

  let { confidence, reasons }: { confidence: number; reasons: string[] } = $props();
</script>

<Section title="Confidence: {Math.round(confidence)} of 100">
  <div class="track" aria-hidden="true">
    <div class={['level', { unsure: confidence <= UNSURE }]} style:width="{confidence}%"></div>
  </div>
  <ul class="bullets muted">
    {#each reasons as reason, index (index)}<li><Words text={reason} /></li>{/each}
  </ul>
</Section>

<style>
  .track {
    max-width: 200px;
    overflow: hidden;
    border-radius: 2px;
    background: color-mix(in srgb, var(--vscode-foreground) 20%, transparent);
  }

  .level {
    height: 4px;
    background: var(--good);
  }

  .unsure {
    background: var(--warning);
  }
</style>
