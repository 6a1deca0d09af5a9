<script lang="ts">
  import type { Attachment } from '../../src/domain/image';
  import IconButton from '../controls/IconButton.svelte';
  import Thumbnail from './Thumbnail.svelte';

  let { images, onremove }: { images: Attachment[]; onremove?: (id: string) => unknown } = $props();
</script>

<ul class="row" aria-label="Images">
  {#each images as { id, name } (id)}
    <li>
      <Thumbnail {id} {name} />
      <div class="caption small">
        <span class="grow" title={name}>{name}</span>
        {#if onremove}<IconButton
            icon="close"
            label="Remove image {name}"
            onclick={() => onremove(id)}
          />{/if}
      </div>
    </li>
  {/each}
</ul>

<style>
  li {
    width: 148px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .caption {
    display: flex;
    align-items: center;
    min-height: 26px;
    padding-inline-start: 6px;
    border-top: 1px solid var(--line);
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
