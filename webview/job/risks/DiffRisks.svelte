<script lang="ts">
  import type { Risk } from '../../../src/domain/job/plan';
  import { facts } from '../../format';
  import Fold from '../../parts/Fold.svelte';
  import Risks, { gravestFirst, LEVELS } from './Risks.svelte';

  let { risks }: { risks: Risk[] } = $props();

  const [gravest] = $derived(gravestFirst(risks));
</script>

{#if gravest}
  <Fold
    title="Risks of this diff"
    gist={facts(gravest.text, risks.length > 1 && `${risks.length - 1} more`)}
    mark={LEVELS[gravest.level].mark}
    startsOpen={gravest.level === 'high'}
  >
    <Risks {risks} />
  </Fold>
{/if}
