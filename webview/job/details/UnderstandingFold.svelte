<script lang="ts">
  import type { Choices, ShownJob } from '../../../src/protocol/panel';
  import type { Understanding } from '../../../src/domain/job/understanding';
  import Button from '../../controls/Button.svelte';
  import { facts } from '../../format';
  import { act } from '../../host.svelte';
  import Confidence from '../../parts/Confidence.svelte';
  import DroppedFiles from '../../parts/DroppedFiles.svelte';
  import Fold from '../../parts/Fold.svelte';
  import RankedFiles from '../../parts/RankedFiles.svelte';
  import Section from '../../parts/Section.svelte';
  import Words from '../../parts/Words.svelte';

  let { view, understanding }: { view: ShownJob; understanding: Understanding } = $props();

  const { pinned, dropped, answer } = $derived(view.job.work);
  const { problem, confidence, reasons, files, candidates, context } = $derived(understanding);

  // Locating again costs model calls and the plan, so choices gather here until the user sends them.
  let pending = $state.raw<Choices>();
  const canChoose = $derived(view.actions.includes('relocate'));
  const choices = $derived((canChoose && pending) || { pinned, dropped });
  const onchoose = $derived(canChoose ? (next: Choices) => (pending = next) : undefined);

  const groups = $derived(
    Object.entries({
      'Affected files': [...new Set(files)].map(
        (path) => candidates.find((file) => file.path === path) ?? { path, reasons: [] },
      ),
      'Other likely files': candidates.filter(({ path }) => !files.includes(path)),
    }).map(([label, all]) => ({ label, files: all.filter(({ path }) => !choices.dropped.includes(path)) })),
  );

  async function relocate() {
    if (await act({ type: 'relocate', ...choices })) pending = undefined;
  }
</script>

<Fold title="Diagnosis" gist={facts(`confidence ${confidence}`, files.join(', '))}>
  <p class="prose"><Words text={problem} /></p>
  {#if answer}
    <div>
      <p class="prose muted">{answer.question}</p>
      <p class="prose" dir="auto">
        {answer.text ? `You answered: ${answer.text}` : 'This question was skipped.'}
      </p>
    </div>
  {/if}
  <Confidence {confidence} {reasons} />
  {#each groups as group (group.label)}
    {#if group.files.length > 0}
      <Section title={group.label}><RankedFiles {...group} {context} {choices} {onchoose} /></Section>
    {/if}
  {/each}
  <DroppedFiles {choices} {onchoose} />
  {#if canChoose && pending}
    <div class="row pending">
      <Button primary onclick={relocate}>Locate Again</Button>
      <Button onclick={() => (pending = undefined)}>Undo Choices</Button>
    </div>
  {/if}
</Fold>

<style>
  .pending {
    position: sticky;
    bottom: 0;
    padding: 8px 0;
    background: var(--vscode-editor-background);
  }
</style>
