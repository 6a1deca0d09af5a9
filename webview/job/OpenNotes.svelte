<script lang="ts">
  import type { Note } from '../../src/domain/job/outcome';
  import Icon from '../controls/Icon.svelte';
  import PlaceLink from '../parts/PlaceLink.svelte';
  import TextBlock from '../parts/TextBlock.svelte';
  import Words from '../parts/Words.svelte';

  let { notes }: { notes: Note[] } = $props();

  const ICONS: Record<Note['from'], string> = { user: 'account', reviewer: 'comment', tests: 'beaker' };
</script>

<ul class="stack tight">
  {#each notes as { from, text, path, line }, index (index)}
    <!-- After its first line, a note from the tests is a runner's output. -->
    {const [said = '', ...output] = $derived(from === 'tests' ? text.split('\n') : [text])}
    <li class="marked">
      <Icon name={ICONS[from]} tone="muted" />
      <div class="grow">
        <p class="prose"><span class="unseen">From the {from}: </span><Words text={said} /></p>
        {#if output.length > 0}<TextBlock label="Failure {index + 1}" text={output.join('\n')} />{/if}
        {#if path}<span class="small"><PlaceLink place={{ path, start: line }} /></span>{/if}
      </div>
    </li>
  {/each}
</ul>
