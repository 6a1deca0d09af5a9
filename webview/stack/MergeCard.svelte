<script lang="ts">
  import type { ForgeKind } from '../../src/domain/forge';
  import type { MergeMethod, StackMergePreview, StackView } from '../../src/protocol/stack-view';
  import { describeFinished } from '../../src/domain/stack/stack';
  import { counted } from '../../src/domain/text';
  import Button from '../controls/Button.svelte';
  import { focusSoon } from '../controls/focus';
  import Icon from '../controls/Icon.svelte';
  import { ask, send } from '../host.svelte';
  import Card from '../job/cards/Card.svelte';
  import PullRequests from './PullRequests.svelte';

  let { view, forge }: { view: StackView; forge: ForgeKind | undefined } = $props();

  let preview = $state.raw<StackMergePreview>();
  let merging = $state(false);
  const hasConflicts = $derived(preview?.merges.some(({ conflicts }) => conflicts.length > 0));
  const disabled = $derived(merging || hasConflicts || Boolean(preview?.obstacles.length));

  async function loadPreview() {
    preview = await ask('previewStackMerge', {});
  }

  async function merge(method: MergeMethod, key: string) {
    merging = true;
    await send('mergeStack', { method, key });
    merging = false;
  }
</script>

<Card title="Ready to merge" mark={{ name: 'git-merge', tone: 'accent' }} urgent>
  {#if preview}
    {const { merges, obstacles, warnings, paths, key, mayMerge } = $derived(preview)}
    <ol class="stack tight" aria-label="Merges" tabindex="-1" {@attach focusSoon}>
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
        For a conflict with your branch, edit the last task by hand and merge your branch there. For any
        other, edit that task or run it again.
      </p>{/if}
    {#each obstacles as text (text)}<p class="marked"><Icon name="error" tone="bad" />{text}</p>{/each}
    {#each warnings as text (text)}<p class="marked"><Icon name="warning" tone="warning" />{text}</p>{/each}
    <p class="muted">
      {counted(paths.length, 'file')} will change. The commits are made in your name, with your signing and hooks.
    </p>
    <div class="row">
      <Button primary disabled={disabled || !mayMerge} onclick={() => merge('merge', key)}>Merge</Button>
      <Button {disabled} onclick={() => merge('squash', key)}>Squash into One Commit</Button>
      <Button link onclick={loadPreview}>Check Again</Button>
      {#if merging}<Icon name="loading" />{/if}
    </div>
  {:else}
    <p>
      {describeFinished(view.entries)} Review each diff below, then see what merging would do.
    </p>
    <div><Button primary onclick={loadPreview}>Preview Merge</Button></div>
  {/if}
  {#if forge}<PullRequests {view} {forge} />{/if}
</Card>
