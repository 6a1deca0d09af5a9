<script lang="ts">
  import type { Choices, ScreenOf } from '../../src/protocol/panel';
  import { counted } from '../../src/domain/text';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { send } from '../host.svelte';
  import Confidence from '../parts/Confidence.svelte';
  import DroppedFiles from '../parts/DroppedFiles.svelte';
  import RankedFiles from '../parts/RankedFiles.svelte';
  import RemedyButton from '../parts/RemedyButton.svelte';

  let { screen }: { screen: ScreenOf<'find'> } = $props();

  const { result, choices, problem, searching } = $derived(screen);
  const files = $derived(result?.files.filter(({ path }) => !choices.dropped.includes(path)) ?? []);
  const search = (next: Choices) => send('search', next);
</script>

<div class="stack loose">
  <header class="stack tight">
    <p class="muted small">{screen.repository}</p>
    <h1 dir="auto" title={screen.title}>{screen.title}</h1>
  </header>

  <div class="row">
    <Button primary onclick={() => send('fixFound', {})}>Fix This Issue</Button>
    <Button onclick={() => send('editSearch', {})}>Edit Text</Button>
  </div>

  <section class="stack tight">
    <div role="status">
      <h2 class="marked">
        {#if searching}
          <Icon name="loading" /> Searching…
        {:else if problem}
          <Icon name="error" tone="bad" /> The search failed
        {:else}
          {files.length > 0 ? `${counted(files.length, 'file')}, best first` : 'No file matches'}
        {/if}
      </h2>
    </div>
    {#if problem}
      <p class="prose">{problem.message}</p>
      <div class="row">
        {#if problem.remedy}<RemedyButton remedy={problem.remedy} />{/if}
        <Button onclick={() => search(choices)}>Search Again</Button>
      </div>
    {:else if result && files.length > 0}
      <p class="muted">Pin a file that you know is involved, or drop one that is not.</p>
      <RankedFiles
        label="Files"
        {files}
        context={result.context}
        matches={result.matches}
        {choices}
        onchoose={search}
      />
    {:else if !searching}
      <p class="muted">Add a name from the code, an error message or a stack trace to the text.</p>
    {/if}
  </section>

  <DroppedFiles {choices} onchoose={search} />
  {#if result && files.length > 0}<Confidence {...result.evidence} />{/if}
</div>
