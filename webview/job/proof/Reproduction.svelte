<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import { act, send } from '../../host.svelte';
  import PlaceLink from '../../parts/PlaceLink.svelte';
  import Words from '../../parts/Words.svelte';
  import { whyNotReproduced } from './standing';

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
      {#if view.actions.includes('adoptTest')}
        <div class="row actions">
          <Button link onclick={() => send('editTest', {})}>Edit Test</Button>
          <Button link onclick={() => act({ type: 'adoptTest' })}>Use My Test</Button>
          <Button link onclick={() => act({ type: 'overruleTest' })}>Overrule</Button>
        </div>
      {/if}
    </div>
  </div>
{:else if why && why !== proof?.reason}
  <p class="marked">
    <Icon name="beaker" tone="muted" /><span class="prose">No reproduction. <Words text={why} /></span>
  </p>
{/if}

<style>
  .actions {
    gap: 0 14px;
  }
</style>
