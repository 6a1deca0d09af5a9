<script lang="ts">
  import type { PossibleBug } from '../../../src/domain/proof/strength';
  import Fold from '../../parts/Fold.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';
  import Patch from '../diff/Patch.svelte';

  let { bugs }: { bugs: PossibleBug[] } = $props();
</script>

{#if bugs.length > 0}
  <div role="group" aria-label="Possible bugs">
    {#each bugs as { name, message, patch }, index (index)}
      <Fold title="Possible bug" gist={name} icon={{ name: 'bug', tone: 'warning' }}>
        <p>The new test “{name}” fails on the change, and was left out. The test or the change is wrong.</p>
        {#if message}<TextBlock label="Failure of {name}" text={message} />{/if}
        <Patch label="Patch that adds {name}" {patch} />
      </Fold>
    {/each}
  </div>
{/if}
