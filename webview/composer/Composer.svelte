<script lang="ts">
  import { untrack } from 'svelte';
  import { Priority } from '../../src/domain/issues/issue';
  import type { ComposeMode, ScreenOf } from '../../src/protocol/panel';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import Select from '../controls/Select.svelte';
  import TextArea from '../controls/TextArea.svelte';
  import { SUBMIT_KEYS } from '../format';
  import { call, send } from '../host.svelte';
  import HintChips from '../parts/HintChips.svelte';
  import Images from './Images.svelte';
  import ModelChoices from './ModelChoices.svelte';

  let { screen }: { screen: ScreenOf<'composer'> } = $props();

  const WORDS: Record<ComposeMode, { title: string; lead: string; button: string }> = {
    fix: {
      title: 'Fix an issue',
      lead: 'Fixwright finds the code and shows you a plan. Your files change only when you accept the result.',
      button: 'Fix Issue',
    },
    save: { title: 'New issue', lead: 'It stays in the issue list until you fix it.', button: 'Save Issue' },
    find: {
      title: 'Find code for an issue',
      lead: 'Searches the index for the files that the issue is about. It needs no model.',
      button: 'Find Code',
    },
  };
  const WITHOUT_PLAN =
    'Fixwright finds the code and starts on it, with no plan to approve. Your files change only when you accept the result.';
  const words = $derived(WORDS[screen.mode]);
  const draft = $state(untrack(() => structuredClone(screen.draft)));
  const empty = $derived(draft.text.trim() === '');
  const chains = $derived([...new Set([...screen.chains.map(({ name }) => name), draft.chain ?? ''])]);
  const skipsPlan = $derived(
    screen.mode === 'fix' && screen.chains.some(({ name, plans }) => name === draft.chain && !plans),
  );
  let sending = $state(false);
  let attaching = Promise.resolve();

  // A draft that arrives after the host has moved to another screen is refused, which needs no message.
  $effect(() => {
    const kept = $state.snapshot(draft);
    untrack(() => call('keepDraft', kept)).catch(() => undefined);
  });

  async function submit(modelChoice?: string) {
    if (empty || sending) return;
    sending = true;
    await attaching;
    await send('submit', { ...draft, modelChoice });
    sending = false;
  }
</script>

<div class="stack loose">
  <header class="stack tight">
    <p class="muted small">{screen.repository}</p>
    <h1>{screen.editing && screen.mode === 'save' ? 'Edit issue' : words.title}</h1>
    <p class="muted">{skipsPlan ? WITHOUT_PLAN : words.lead}</p>
  </header>

  <div class="stack">
    <TextArea
      label="Issue"
      placeholder="Type or paste an issue, in any language. The first line is its title. For one on GitHub, GitLab or Gitea, give #123 or its address."
      rows={screen.modelChoices ? 5 : 9}
      focused
      bind:value={draft.text}
      onsubmit={() => submit()}
    />
    {#if screen.mode !== 'find'}<Images
        images={screen.images}
        onattaching={(work) => (attaching = work)}
      />{/if}
    {#if draft.hints.length > 0}
      <div class="stack tight">
        <p class="muted small">Hints from the editor. Remove any that have nothing to do with it.</p>
        <HintChips hints={draft.hints} onremove={(index) => draft.hints.splice(index, 1)} />
      </div>
    {/if}
    <div class="row">
      <Button primary disabled={empty} onclick={() => submit()}>{words.button}</Button>
      {#if sending}<Icon name="loading" />{/if}
      <span class="muted small keys">{SUBMIT_KEYS}</span>
      {#if screen.mode === 'fix' && draft.chain !== undefined}
        <div class="row">
          <span aria-hidden="true">Chain</span>
          <Select label="Chain" options={chains} bind:value={draft.chain} />
        </div>
      {/if}
      {#if screen.mode !== 'find'}
        <div class="row">
          <span aria-hidden="true">Priority</span>
          <Select label="Priority" options={Priority.options} bind:value={draft.priority} />
        </div>
      {/if}
    </div>
  </div>

  {#if screen.modelChoices}
    <ModelChoices choices={screen.modelChoices} disabled={empty || sending} onchoose={submit} />
  {/if}
</div>

<style>
  .keys {
    margin-inline-end: auto;
  }
</style>
