<script lang="ts">
  import type { ShownJob } from '../../../src/domain/panel';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import { keepsChange } from './standing';

  let { view }: { view: ShownJob } = $props();

  const { actions } = $derived(view);
  const headMoved = $derived(actions.includes('rebase'));
  const rerun = () => act({ type: 'reprove' });
</script>

<div class="stack">
  <p>
    {headMoved ? 'Your HEAD has moved' : 'The code has changed'} since these tests ran, so they say nothing of what
    you have now.
  </p>
  {#if actions.includes('reprove') && keepsChange(view)}
    <div class="row">
      {#if headMoved}
        <Button primary onclick={async () => (await act({ type: 'rebase' })) && rerun()}>
          Rebase and Rerun
        </Button>
        <Button onclick={rerun}>Rerun on the Old Base</Button>
      {:else}
        <Button primary onclick={rerun}>Rerun on What You Kept</Button>
      {/if}
    </div>
  {/if}
</div>
