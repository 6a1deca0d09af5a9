<script lang="ts">
  import type { Citation } from '../../src/domain/research';
  import Section from '../parts/Section.svelte';
  import SourceLink from './SourceLink.svelte';

  let { citations = [] }: { citations?: Citation[] } = $props();
</script>

{#if citations.length > 0}
  <Section title="Sources">
    <ul class="stack tight" aria-label="Sources">
      {#each citations as { number, title, url } (number)}
        <li class="marked">
          <span class="muted number">[{number}]</span><span><SourceLink {title} {url} /></span>
        </li>
      {/each}
    </ul>
  </Section>
{/if}

<style>
  .number {
    flex: none;
  }
</style>
