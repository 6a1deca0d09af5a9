<script lang="ts">
  import type { Instruction } from '../../../src/protocol/job-view';
  import Icon from '../../controls/Icon.svelte';
  import IconButton from '../../controls/IconButton.svelte';
  import { send } from '../../host.svelte';

  let { instructions }: { instructions: Instruction[] } = $props();
</script>

{#if instructions.length > 0}
  <ul class="stack tight" aria-label="Your instructions" aria-live="polite">
    {#each instructions as { id, text, isRead } (id)}
      <li class="marked">
        <Icon name={isRead ? 'check' : 'watch'} tone={isRead ? 'good' : 'muted'} />
        <p class="grow">
          <span class="prose" dir="auto">{text}</span>
          <span class="muted small state">{isRead ? 'Read by a model' : 'Not read yet'}</span>
        </p>
        {#if !isRead}
          <IconButton
            icon="close"
            label="Remove instruction"
            onclick={() => send('withdrawInstruction', { id })}
          />
        {/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  li > :global(button) {
    margin-block: -2px;
  }

  .state {
    margin-inline-start: 4px;
    white-space: nowrap;
  }
</style>
