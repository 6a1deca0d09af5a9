<script lang="ts">
  import type { Note } from '../../src/domain/outcome';
  import Icon from '../controls/Icon.svelte';
  import PlaceLink from '../parts/PlaceLink.svelte';
  import Words from '../parts/Words.svelte';

  let { notes }: { notes: Note[] } = $props();
</script>

<ul class="stack tight">
  {#each notes as { from, text, path, line }, index (index)}
    <li class="marked">
      <Icon name={from === 'user' ? 'account' : 'comment'} tone="muted" />
      <div>
        <p class="prose"><span class="unseen">From the {from}: </span><Words {text} /></p>
        {#if path}<span class="small"><PlaceLink place={{ path, start: line }} /></span>{/if}
      </div>
    </li>
  {/each}
</ul>
