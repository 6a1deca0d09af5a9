<script lang="ts">
  import type { Delivery } from '../../../src/domain/delivery';
  import Icon from '../../controls/Icon.svelte';
  import PullRequest from './PullRequest.svelte';

  let { delivery }: { delivery: Delivery } = $props();

  const { applied, pullRequest, progress, savedByHand } = $derived(delivery);
</script>

{#if applied}
  <p class="marked">
    <Icon name="git-commit" tone="good" />
    <span class="grow">Committed as {applied.commit.slice(0, 7)} on {applied.branch}.</span>
  </p>
{/if}
{#if pullRequest}
  <PullRequest {pullRequest} {progress} />
{/if}
{#if savedByHand}
  <p class="marked">
    <Icon name="warning" tone="warning" />
    <span class="grow">
      Manual changes in the worktree were not included. They are saved as
      <span class="code">{savedByHand}</span>.
    </span>
  </p>
{/if}
