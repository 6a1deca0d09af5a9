<script lang="ts">
  import { nameOf, type Check, type Progress, type PullRequest } from '../../../src/domain/delivery';
  import { fullName, forgeTerms } from '../../../src/domain/forge';
  import { counted, listed } from '../../../src/domain/text';
  import Button from '../../controls/Button.svelte';
  import Icon, { type Mark } from '../../controls/Icon.svelte';
  import { facts } from '../../format';
  import { send } from '../../host.svelte';

  let { pullRequest, progress }: { pullRequest: PullRequest; progress: Progress | undefined } = $props();

  const { state = 'open', checks = [], reviews = [] } = $derived<Partial<Progress>>(progress ?? {});
  const { sign } = $derived(forgeTerms(pullRequest.forge));
  const shown = $derived(state === 'open' && pullRequest.draft ? 'draft' : state);
  const STATES: Record<typeof shown, [string, Mark]> = {
    draft: ['is a draft', { name: 'git-pull-request-draft', tone: 'muted' }],
    open: ['is open', { name: 'git-pull-request', tone: 'good' }],
    merged: ['is merged', { name: 'git-merge', tone: 'accent' }],
    closed: ['was closed without merging', { name: 'git-pull-request-closed', tone: 'bad' }],
  };
  const those = (wanted: Check['state']) => checks.filter((check) => check.state === wanted);
  const [passed, pending] = $derived([those('passed').length, those('pending').length]);
  const by = (approves: boolean) =>
    listed(reviews.filter((review) => review.approves === approves).map(({ author }) => author));
</script>

<p class="marked">
  <Icon {...STATES[shown][1]} />
  <span class="grow">
    {nameOf(pullRequest).replace(/ \S+$/, '')}
    <Button link onclick={() => send('openLink', { url: pullRequest.url })}>
      {fullName(pullRequest.repository)}{sign}{pullRequest.number}
    </Button>
    {STATES[shown][0]}.
    {#if state !== 'merged'}<Button link onclick={() => send('followPullRequest', {})}>Refresh</Button>{/if}
  </span>
</p>
{#if state === 'open'}
  {#each those('failed') as { name, url }, at (at)}
    <p class="marked">
      <Icon name="error" tone="bad" />
      <span class="grow">
        The check
        {#if url}<Button link onclick={() => send('openLink', { url })}>{name}</Button>{:else}{name}{/if}
        failed.
      </span>
    </p>
  {/each}
  {#if passed + pending > 0}
    <p class="marked">
      <Icon name={pending > 0 ? 'clock' : 'check'} tone={pending > 0 ? 'muted' : 'good'} />
      <span class="grow">
        {facts(
          passed > 0 && `${counted(passed, 'check')} passed`,
          pending > 0 && `${counted(pending, 'check')} pending`,
        )}
      </span>
    </p>
  {/if}
  {#if by(false)}
    <p class="marked">
      <Icon name="request-changes" tone="warning" /><span class="grow">Changes requested by {by(false)}</span>
    </p>
  {/if}
  {#if by(true)}
    <p class="marked"><Icon name="check" tone="good" /><span class="grow">Approved by {by(true)}</span></p>
  {/if}
{/if}
