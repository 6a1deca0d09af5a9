<script lang="ts">
  import type { Delivery } from '../../../src/domain/delivery';
  import { fullName } from '../../../src/domain/forge';
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import { send } from '../../host.svelte';

  let { delivery }: { delivery: Delivery } = $props();

  const { applied, pullRequest, savedByHand } = $derived(delivery);
</script>

{#if applied}
  <p class="marked">
    <Icon name="git-commit" tone="good" />
    <span class="grow">Committed as {applied.commit.slice(0, 7)} on {applied.branch}.</span>
  </p>
{/if}
{#if pullRequest}
  <p class="marked">
    <Icon name={pullRequest.draft ? 'git-pull-request-draft' : 'git-pull-request'} tone="good" />
    <span class="grow">
      Opened {pullRequest.draft ? 'draft pull request' : 'pull request'}
      <Button link onclick={() => send('openLink', { url: pullRequest.url })}>
        {fullName(pullRequest.repository)}#{pullRequest.number}
      </Button>
    </span>
  </p>
{/if}
{#if savedByHand}
  <p class="marked">
    <Icon name="warning" tone="warning" />
    <span class="grow">
      What was changed by hand in the worktree stayed out. It is kept as
      <span class="code">{savedByHand}</span>.
    </span>
  </p>
{/if}
