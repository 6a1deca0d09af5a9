<script lang="ts">
  import type { Proof } from '../../../src/domain/proof/proof';
  import { entriesNeedingAttention } from '../../../src/domain/proof/summary';
  import Icon from '../../controls/Icon.svelte';
  import Words from '../../parts/Words.svelte';
  import Names from './Names.svelte';

  let { proof }: { proof: Proof } = $props();

  const groups = $derived(entriesNeedingAttention(proof));
</script>

{#if groups.length > 0}
  <ul class="stack tight" aria-label="Needs attention">
    {#each groups as { reason, names } (reason)}
      <li class="marked">
        <Icon name="circle-slash" tone="warning" />
        <div class="grow">
          <p class="prose"><Words text={proof.reason.includes(reason) ? 'This concerns:' : reason} /></p>
          <Names {names} shown={3} />
        </div>
      </li>
    {/each}
  </ul>
{/if}
{#if proof.caveats.length > 0}
  <ul class="stack tight" aria-label="Caveats">
    {#each proof.caveats as text, index (index)}
      <li class="marked">
        <Icon name="warning" tone="warning" /><span class="prose"><Words {text} /></span>
      </li>
    {/each}
  </ul>
{/if}
