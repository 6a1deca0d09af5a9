<script lang="ts">
  import type { Choices } from '../../src/protocol/panel';
  import IconButton from '../controls/IconButton.svelte';
  import Section from './Section.svelte';

  let { choices, onchoose }: { choices: Choices; onchoose?: (choices: Choices) => unknown } = $props();

  const restore = (path: string) =>
    onchoose?.({ pinned: choices.pinned, dropped: choices.dropped.filter((other) => other !== path) });
</script>

{#if choices.dropped.length > 0}
  <Section title="Dropped">
    <ul aria-label="Dropped files">
      {#each choices.dropped as path, index (index)}
        <li class="row">
          <s class="grow muted">{path}</s>
          {#if onchoose}<IconButton
              icon="discard"
              label="Restore {path}"
              onclick={() => restore(path)}
            />{/if}
        </li>
      {/each}
    </ul>
  </Section>
{/if}
