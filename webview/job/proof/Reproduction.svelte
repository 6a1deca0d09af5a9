<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import Icon from '../../controls/Icon.svelte';
  import PlaceLink from '../../parts/PlaceLink.svelte';
  import Words from '../../parts/Words.svelte';
  import { whyNotReproduced } from './status';

  let { view }: { view: ShownJob } = $props();

  const SOURCES = {
    tester: 'A generated test can be wrong, so read',
    existing: 'The issue names a test in',
    user: 'The test is your version of',
  };
  const { reproduction, proof } = $derived(view.job.work);
  const why = $derived(whyNotReproduced(view));
</script>

{#if reproduction}
  <div class="marked" role="group" aria-label="Reproduction">
    <Icon name="beaker" tone="muted" />
    <div class="grow">
      <p>
        {SOURCES[reproduction.source]}
        {#each reproduction.paths as path, index (path)}{index > 0 ? ', ' : ''}<PlaceLink
            place={{ path }}
          />{/each}
      </p>
      {#if reproduction.objection && proof?.result === 'failed'}
        <p class="prose">
          <strong>The coder says that the test is wrong:</strong>
          <Words text={reproduction.objection} />
        </p>
      {/if}
    </div>
  </div>
{:else if why && why !== proof?.reason}
  <p class="marked">
    <Icon name="beaker" tone="muted" /><span class="prose">No reproduction. <Words text={why} /></span>
  </p>
{/if}
