<script lang="ts">
  import { forgeTerms } from '../../../src/domain/forge';
  import { isDelivered } from '../../../src/domain/delivery';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { listed } from '../../../src/domain/text';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import { keepsChange } from './standing';

  let { view }: { view: ShownJob } = $props();

  const { actions, job, untestedPaths } = $derived(view);
  const files = $derived(listed(untestedPaths) || 'the files');
  const headMoved = $derived(actions.includes('rebase'));
  const rerun = () => act({ type: 'reprove' });
</script>

<div class="stack">
  <p>
    {#if isDelivered(job.delivery)}
      These tests ran on other versions of {files}, so they say nothing of what was delivered.
    {:else}
      {headMoved ? 'Your HEAD has moved. ' : ''}These tests ran on other versions of {files}, so they say
      nothing of what you have now.
    {/if}
  </p>
  {#if actions.includes('reprove') && keepsChange(view)}
    <div class="row">
      {#if headMoved}
        <Button primary onclick={async () => (await act({ type: 'rebase' })) && rerun()}>
          Rebase and Rerun
        </Button>
        <Button onclick={rerun}>Rerun on What You Kept</Button>
      {:else}
        <Button primary onclick={rerun}>
          {job.delivery?.pullRequest
            ? `Rerun on the ${forgeTerms(job.delivery.pullRequest.forge).PullRequest}`
            : 'Rerun on What You Kept'}
        </Button>
      {/if}
    </div>
  {/if}
</div>

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>
