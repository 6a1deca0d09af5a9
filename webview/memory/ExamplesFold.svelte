<script lang="ts">
  import type { Example } from '../../src/domain/memory';
  import { counted } from '../../src/domain/text';
  import Fold from '../parts/Fold.svelte';
  import Section from '../parts/Section.svelte';
  import TextBlock from '../parts/TextBlock.svelte';

  let { examples = [] }: { examples?: Example[] } = $props();
</script>

{#if examples.length > 0}
  <Fold title="Code: Examples" gist={counted(examples.length, 'similar resolved issue')}>
    <p class="muted">Before it wrote, the coder was given these changes, which you had accepted.</p>
    {#each examples as { title, patch }, index (index)}
      <Section {title}><TextBlock label="Example {index + 1}" text={patch} /></Section>
    {/each}
  </Fold>
{/if}
