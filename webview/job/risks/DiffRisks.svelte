<script lang="ts">
  import type { Risk } from '../../../src/domain/job/plan';
  import { facts } from '../../format';
  import Fold from '../../parts/Fold.svelte';
  import Risks, { highestFirst, LEVELS } from './Risks.svelte';

  let { risks }: { risks: Risk[] } = $props();

  const [highest] = $derived(highestFirst(risks));
</script>

{#if highest}
  <Fold
    title="Risks of this diff"
    gist={facts(highest.text, risks.length > 1 && `${risks.length - 1} more`)}
    mark={LEVELS[highest.level].mark}
    startsOpen={highest.level === 'high'}
  >
    <Risks {risks} />
  </Fold>
{/if}
