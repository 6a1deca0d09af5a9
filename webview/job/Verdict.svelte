<script lang="ts" module>
  import type { Work } from '../../src/domain/job/work';
  import type { Mark } from '../controls/Icon.svelte';

  type Review = NonNullable<Work['review']>;

  export const VERDICTS: Record<Review['verdict'], { text: string; mark: Mark }> = {
    passed: { text: 'The reviewer approved it', mark: { name: 'pass', tone: 'good' } },
    'changes-requested': {
      text: 'The reviewer requested changes',
      mark: { name: 'warning', tone: 'warning' },
    },
    inconclusive: { text: 'The review was inconclusive', mark: { name: 'question', tone: 'warning' } },
  };
</script>

<script lang="ts">
  import Icon from '../controls/Icon.svelte';
  import Section from '../parts/Section.svelte';
  import Words from '../parts/Words.svelte';
  import OpenNotes from './OpenNotes.svelte';

  let { work }: { work: Work } = $props();
</script>

{#if work.review}
  {const { text, mark } = $derived(VERDICTS[work.review.verdict])}
  <div class="marked">
    <Icon {...mark} />
    <div>
      <h3>{text}</h3>
      <p class="prose"><Words text={work.review.summary} /></p>
    </div>
  </div>
{/if}
{#if work.notes.length > 0}
  <Section title="Still open"><OpenNotes notes={work.notes} /></Section>
{/if}
