<script lang="ts">
  import type { Citation } from '../../src/domain/research';
  import Section from '../parts/Section.svelte';
  import SourceLink from './SourceLink.svelte';

  let { citations = [] }: { citations?: Citation[] } = $props();
</script>

{#if citations.length > 0}
  <Section title="Sources">
    <ul class="stack tight" aria-label="Sources">
      {#each citations as citation (citation.number)}<li><SourceLink {...citation} /></li>{/each}
    </ul>
  </Section>
{/if}
