<script lang="ts">
  import { nameOf } from '../../src/domain/delivery';
  import { forgeTerms, type ForgeKind } from '../../src/domain/forge';
  import type { StackView } from '../../src/protocol/stack-view';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { ask, send } from '../host.svelte';
  import Section from '../parts/Section.svelte';

  let { view, forge }: { view: StackView; forge: ForgeKind } = $props();

  let cautions = $state<string[]>();
  let isBusy = $state(false);
  const words = $derived(forgeTerms(forge));
  const opened = $derived(
    view.published?.flatMap(({ pullRequest, ...rest }) => (pullRequest ? { pullRequest, ...rest } : [])) ??
      [],
  );
  const fails = $derived(view.entries.some(({ job }) => job?.proof === 'failed'));

  async function deliver() {
    isBusy = true;
    cautions = await ask('deliverStack', {});
    isBusy = false;
  }
</script>

<Section title="{words.PullRequest}s">
  {#each opened as { position, pullRequest, isMerged } (position)}
    <p class="marked">
      <Icon name={isMerged ? 'git-merge' : 'git-pull-request'} tone={isMerged ? 'accent' : 'good'} />
      <span class="grow">
        Task {position}:
        <Button link onclick={() => send('openLink', { url: pullRequest.url })}>{nameOf(pullRequest)}</Button>
        {isMerged ? 'is merged' : ''}
      </span>
    </p>
  {:else}
    <p class="muted">Or open one {words.pullRequest} for each task, based on the one before.</p>
  {/each}
  {#each cautions ?? [] as text (text)}
    <p class="marked"><Icon name="warning" tone="warning" /><span class="grow">{text}</span></p>
  {/each}
  <div class="row">
    <Button onclick={deliver}>
      {opened.length > 0 ? 'Update' : 'Open'}
      {words.PullRequest}s{fails ? ' Anyway' : ''}
    </Button>
    {#if isBusy}<Icon name="loading" />{:else if cautions}<span class="muted" role="status">
        Up to date
      </span>{/if}
  </div>
</Section>
