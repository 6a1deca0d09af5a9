<script lang="ts">
  import { CANNOT_READ_IMAGES } from '../../../src/domain/image';
  import { textOf } from '../../../src/domain/issues/issue';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { capitalised } from '../../format';
  import Fold from '../../parts/Fold.svelte';
  import HintChips from '../../parts/HintChips.svelte';
  import Notices from '../../parts/Notices.svelte';
  import Section from '../../parts/Section.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';
  import Thumbnails from '../../parts/Thumbnails.svelte';
  import Words from '../../parts/Words.svelte';

  let { view }: { view: ShownJob } = $props();

  const { job, images, attempts } = $derived(view);
  const { intake } = $derived(job.work);
  const notices = $derived([
    ...(intake?.notices ?? []),
    ...new Set(
      attempts.flatMap(({ model, notices }) =>
        model && notices.includes(CANNOT_READ_IMAGES) ? `${model} cannot read images.` : [],
      ),
    ),
  ]);
  const original = $derived(textOf(job.issue));
  const details = $derived(
    Object.entries({
      Type: intake && capitalised(intake.type),
      Language: intake?.language,
      Keywords: intake?.keywords.join(', '),
      Areas: intake?.areas.join(', '),
    }).filter(([, value]) => value),
  );
</script>

<Fold title="Issue" gist={intake?.summary ?? job.issue.title}>
  {#if intake}
    <p class="prose"><Words text={intake.summary} /></p>
    <dl>
      {#each details as [name, value] (name)}
        <dt class="muted">{name}</dt>
        <dd>{value}</dd>
      {/each}
    </dl>
  {/if}
  {#if job.hints.length > 0}<Section title="Hints"><HintChips hints={job.hints} /></Section>{/if}
  {#if images.length > 0}<Section title="Images"><Thumbnails {images} /></Section>{/if}
  <Section title="Original"><TextBlock label="Original text" text={original} /></Section>
  {#if intake && intake.text.trim() !== original}
    <Section title={intake.language === 'English' ? 'As the models read it' : 'In English'}>
      <TextBlock label="Text that the models read" text={intake.text} />
    </Section>
  {/if}
</Fold>
<!-- What a model could not read changes how far the result can be trusted, so it is never folded away. -->
{#if notices.length > 0}
  <div class="notices muted small"><Notices {notices} /></div>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 2px 12px;
  }

  .notices {
    padding: 0 0 4px 20px;
  }
</style>
