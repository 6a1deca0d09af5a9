<script lang="ts">
  import type { Risk } from '../../../src/domain/plan';
  import Icon, { type Mark } from '../../controls/Icon.svelte';
  import { capitalised, facts } from '../../format';
  import PlaceLink from '../../parts/PlaceLink.svelte';
  import Words from '../../parts/Words.svelte';

  let { risks }: { risks: Risk[] } = $props();

  const LEVELS: Record<Risk['level'], { order: number; mark: Mark }> = {
    high: { order: 0, mark: { name: 'error', tone: 'bad' } },
    medium: { order: 1, mark: { name: 'warning', tone: 'warning' } },
    low: { order: 2, mark: { name: 'info', tone: 'muted' } },
  };
  const SOURCES: Record<Risk['source'], string> = {
    computed: 'computed from the code',
    model: 'the model’s opinion',
  };
  const gravestFirst = $derived(risks.toSorted((a, b) => LEVELS[a.level].order - LEVELS[b.level].order));
</script>

<ul class="stack tight">
  {#each gravestFirst as { level, text, source, places }, index (index)}
    <li class="marked">
      <Icon {...LEVELS[level].mark} />
      <div class="grow">
        <p class="prose"><Words {text} /></p>
        <div class="row small">
          <span class="muted">{facts(capitalised(level), SOURCES[source])}</span>
          {#each places as place, position (position)}<PlaceLink {place} />{/each}
        </div>
      </div>
    </li>
  {/each}
</ul>
