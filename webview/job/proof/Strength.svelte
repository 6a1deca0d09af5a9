<script lang="ts">
  import type { Proof } from '../../../src/domain/proof/proof';
  import { describeStrength, type Gap } from '../../../src/domain/proof/strength';
  import { counted } from '../../../src/domain/text';
  import Icon, { type Mark } from '../../controls/Icon.svelte';
  import Fold from '../../parts/Fold.svelte';
  import PlaceLink from '../../parts/PlaceLink.svelte';
  import Words from '../../parts/Words.svelte';

  let { proof }: { proof: Proof } = $props();

  const SHOWN_GAPS = 5;
  const MARKS = {
    strong: { name: 'shield', tone: 'good' },
    weak: { name: 'shield', tone: 'warning' },
    unknown: { name: 'shield', tone: 'muted' },
  } satisfies Record<string, Mark>;

  // The first sentence is the level.
  const [level, ...details] = $derived(describeStrength(proof)?.split(/\.(?: |$)(.*)/s) ?? []);
  const gaps = $derived(proof.strength?.gaps ?? []);
</script>

{#snippet list(label: string, some: Gap[])}
  <ul class="stack tight" aria-label={label}>
    {#each some as { path, line, reason }, index (index)}
      <li>
        <PlaceLink place={{ path, start: line }} opens="openProven" />
        <Words text={reason} />
      </li>
    {/each}
  </ul>
{/snippet}

{#if level}
  <div class="marked" role="group" aria-label="Strength">
    <Icon {...MARKS[proof.strength?.level ?? 'unknown']} />
    <div class="grow stack tight">
      <p><strong>Strength: {level.toLowerCase()}.</strong> <Words text={details.join('')} /></p>
      {#if gaps.length > 0}{@render list('Gaps', gaps.slice(0, SHOWN_GAPS))}{/if}
      {#if gaps.length > SHOWN_GAPS}
        <Fold title={counted(gaps.length - SHOWN_GAPS, 'more gap')}>
          {@render list('More gaps', gaps.slice(SHOWN_GAPS))}
        </Fold>
      {/if}
    </div>
  </div>
{/if}

<style>
  strong {
    font-weight: 600;
  }

  li > :global(button) {
    margin-inline-end: 4px;
  }
</style>
