<script lang="ts">
  import type { ShownJob } from '../../src/protocol/panel';
  import Button from '../controls/Button.svelte';
  import Menu, { type Action, type MenuGroup } from '../controls/Menu.svelte';
  import { act, send } from '../host.svelte';

  interface Props {
    view: ShownJob;
    /** The usual next step. */
    primary?: Action;
    /** For a question of yes or no, the no. */
    secondary?: Action;
    more?: MenuGroup[];
  }
  let { view, primary, secondary, more = [] }: Props = $props();

  const { job, actions } = $derived(view);
  const hasWorktree = $derived(
    !['queued', 'running', 'done'].includes(job.status) && job.work.head !== job.base.commit,
  );
  const ofAnyJob: MenuGroup = $derived([
    hasWorktree && { label: 'Open Worktree', run: () => send('openWorktree', {}) },
    job.status === 'waiting' &&
      !actions.includes('reject') &&
      actions.includes('cancel') && { label: 'Cancel Job', run: () => act({ type: 'cancel' }) },
    actions.includes('discard') && { label: 'Discard Job…', run: () => act({ type: 'discard' }) },
  ]);
  let menu = $state<Menu>();

  export const focus = () => menu?.focus();
</script>

<div class="row">
  {#if primary}<Button primary disabled={primary.disabled} onclick={primary.run}>{primary.label}</Button>{/if}
  {#if secondary}<Button onclick={secondary.run}>{secondary.label}</Button>{/if}
  <Menu label="More Actions" groups={[...more, ofAnyJob]} bind:this={menu} />
</div>

<style>
  .row:not(:has(:global(*))) {
    display: none;
  }
</style>
