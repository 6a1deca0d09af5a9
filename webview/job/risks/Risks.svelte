<script lang="ts" module>
  import type { Risk } from '../../../src/domain/job/plan';
  import type { Mark } from '../../controls/Icon.svelte';

  export const LEVELS: Record<Risk['level'], { order: number; mark: Mark }> = {
    high: { order: 0, mark: { name: 'error', tone: 'bad' } },
    medium: { order: 1, mark: { name: 'warning', tone: 'warning' } },
    low: { order: 2, mark: { name: 'info', tone: 'muted' } },
  };
  export const highestFirst = (risks: Risk[]) =>
    risks.toSorted((a, b) => LEVELS[a.level].order - LEVELS[b.level].order);
</script>

<script lang="ts">
  import Icon from '../../controls/Icon.svelte';
  import { capitalised, facts } from '../../format';
  import Words from '../../parts/Words.svelte';
  import BlastRadius from './BlastRadius.svelte';
  import Places from './Places.svelte';

  let { risks }: { risks: Risk[] } = $props();

  const SOURCES: Record<Risk['source'], string> = {
    computed: 'computed from the code',
    model: 'the model’s opinion',
  };
</script>

<div class="stack">
  <ul class="stack tight">
    {#each highestFirst(risks) as { level, text, source, places }, index (index)}
      <li class="marked">
        <Icon {...LEVELS[level].mark} />
        <div class="grow">
          <p class="prose"><Words {text} /></p>
          <div class="row small">
            <span class="muted">{facts(capitalised(level), SOURCES[source])}</span>
            <Places {places} />
          </div>
        </div>
      </li>
    {/each}
  </ul>
  <BlastRadius {risks} />
</div>

<style>
  .row {
    row-gap: 0;
  }
</style>
