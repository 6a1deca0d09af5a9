<script lang="ts">
  import type { ForgeKind } from '../../src/domain/forge';
  import type { LandingMethod, StackLanding, StackView } from '../../src/protocol/stack-view';
  import { counted } from '../../src/domain/text';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { ask, send } from '../host.svelte';
  import Card from '../job/now/Card.svelte';
  import PullRequests from './PullRequests.svelte';

  let { view, forge }: { view: StackView; forge: ForgeKind | undefined } = $props();

  let preview = $state.raw<StackLanding>();
  let landing = $state(false);
  const hasConflicts = $derived(preview?.merges.some(({ conflicts }) => conflicts.length > 0));
  const disabled = $derived(landing || hasConflicts || Boolean(preview?.obstacles.length));

  async function look() {
    preview = await ask('previewStack', {});
  }

  async function land(method: LandingMethod, key: string) {
    landing = true;
    await send('landStack', { method, key });
    landing = false;
  }
</script>

<Card title="Ready to land" mark={{ name: 'git-merge', tone: 'accent' }} urgent>
  {#if preview}
    {const { merges, obstacles, warnings, paths, key, mayMerge } = $derived(preview)}
    <ol class="stack tight" aria-label="Merges">
      {#each merges as { branch, into, conflicts } (branch)}
        <li class="marked">
          <Icon
            {...conflicts.length > 0 ? { name: 'error', tone: 'bad' } : { name: 'check', tone: 'good' }}
          />
          <span>
            <span class="code">{branch}</span> into <span class="code">{into}</span>
            {#if conflicts.length > 0}conflicts in {conflicts.join(', ')}{/if}
          </span>
        </li>
      {/each}
    </ol>
    {#if hasConflicts}<p>
        For a conflict with your branch, mend the last task and merge your branch there. For any other, mend
        that task or run it again.
      </p>{/if}
    {#each obstacles as text (text)}<p class="marked"><Icon name="error" tone="bad" />{text}</p>{/each}
    {#each warnings as text (text)}<p class="marked"><Icon name="warning" tone="warning" />{text}</p>{/each}
    <p class="muted">
      {counted(paths.length, 'file')} will change. The commits are made in your name, with your signing and hooks.
    </p>
    <div class="row">
      <Button primary disabled={disabled || !mayMerge} onclick={() => land('merge', key)}>Merge</Button>
      <Button {disabled} onclick={() => land('squash', key)}>Squash into One Commit</Button>
      <Button link onclick={look}>Check Again</Button>
      {#if landing}<Icon name="loading" />{/if}
    </div>
  {:else}
    <p>
      {view.entries.length === 1 ? 'The task has' : `All ${view.entries.length} tasks have`} finished. Review each
      diff below, then see what landing would do.
    </p>
    <div><Button primary onclick={look}>Preview Landing</Button></div>
  {/if}
  {#if forge}<PullRequests {view} {forge} />{/if}
</Card>
