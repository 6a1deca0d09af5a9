<script lang="ts">
  import type { Superseded } from '../../src/domain/stack/stack';
  import Button from '../controls/Button.svelte';
  import { send } from '../host.svelte';
  import Fold from '../parts/Fold.svelte';

  let { work }: { work: Superseded[] } = $props();
</script>

{#if work.length > 0}
  <Fold title="Superseded work" gist="{work.length} kept">
    <ul class="stack">
      {#each work.toReversed() as { id, title, branch, jobId } (id)}
        <li>
          <p dir="auto">{title}</p>
          <p class="muted small">{branch}</p>
          <div class="row">
            <Button link onclick={() => send('showStackDiff', { id })}>Show Diff</Button>
            {#if jobId}<Button link onclick={() => send('showStackJob', { jobId })}>Show Job</Button>{/if}
            <Button link onclick={() => send('recoverWork', { id })}>Recover as Branch</Button>
          </div>
        </li>
      {/each}
    </ul>
  </Fold>
{/if}

<style>
  .row {
    column-gap: 16px;
  }
</style>
