<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import TextField from '../controls/TextField.svelte';
  import { facts } from '../format';
  import { send } from '../host.svelte';
  import MemoryRow from './MemoryRow.svelte';
  import NewMemory from './NewMemory.svelte';

  let { screen }: { screen: ScreenOf<'memory'> } = $props();

  const TYPING_MILLISECONDS = 200;
  const PLACES = { off: undefined, local: 'kept on this machine', mcp: 'kept by your MCP server' };

  const { backend, entries, total, problem, query, kinds } = $derived(screen);
  let typed = $state('');
  let adding = $state(false);
  let savedId = $state<string>();
  let heading = $state<HTMLElement>();

  function search() {
    savedId = undefined;
    return send('searchMemory', { query: typed });
  }
  $effect(() => {
    if (typed.trim() === query) return;
    const timer = setTimeout(search, TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  });

  const amount = $derived(total === 1 ? '1 memory' : `${total.toLocaleString('en')} memories`);
  function openForm() {
    adding = true;
    savedId = undefined;
  }
  function closeForm(id?: string) {
    adding = false;
    savedId = id;
    heading?.focus();
  }
</script>

<div class="stack loose">
  <header class="stack tight">
    <p class="muted small">{facts(screen.repository, PLACES[backend])}</p>
    <div class="row">
      <h1 class="grow">Memory</h1>
      <IconButton
        icon="settings-gear"
        label="Memory Settings"
        onclick={() => send('openMemorySettings', {})}
      />
    </div>
  </header>

  {#if backend === 'off'}
    <p>
      Memory is off. When it is on, Fixwright keeps the bugs that it has fixed, your decisions and your
      preferences, and recalls them in later jobs. Secrets are masked first.
    </p>
    <div class="row">
      <Button primary onclick={() => send('turnOnMemory', {})}>Keep Memory on This Machine</Button>
      <Button onclick={() => send('openMemorySettings', {})}>Use an MCP Server…</Button>
    </div>
  {:else}
    <div class="row tools">
      <div class="search"><TextField label="Search" bind:value={typed} focused /></div>
      <Button primary disabled={kinds.length === 0} onclick={openForm}>New Memory</Button>
      <Button onclick={() => send('exportMemory', {})}>Export…</Button>
    </div>
    {#if adding}<NewMemory {kinds} onclose={closeForm} />{/if}

    <section class="stack tight">
      <div role="status">
        {#if savedId && entries && (query || entries.some(({ id }) => id === savedId))}
          {const isListed = $derived(entries.some(({ id }) => id === savedId))}
          <p class="row saved">
            <Icon name="check" tone="good" />
            {isListed ? 'Saved.' : 'Saved. It does not match your search.'}
            {#if !isListed}<Button link onclick={() => (typed = '')}>Clear Search</Button>{/if}
          </p>
        {/if}
        <h2 class="marked" tabindex="-1" bind:this={heading}>
          {#if problem}
            <Icon name="error" tone="bad" /> Memory cannot be read
          {:else if !entries}
            <Icon name="loading" /> Reading…
          {:else if total === 0}
            {query ? 'Nothing matches' : 'Nothing is remembered yet'}
          {:else}
            {amount}, {query ? 'best' : 'newest'} first
          {/if}
        </h2>
      </div>
      {#if problem}
        <p class="prose">{problem.message}</p>
        <div class="row"><Button onclick={search}>Try Again</Button></div>
      {:else if entries && total > 0}
        <ul aria-label="Memories">
          {#each entries as entry (entry.id)}<MemoryRow {entry} onsave={(id) => (savedId = id)} />{/each}
        </ul>
        {#if total > entries.length}
          <p class="muted">These are the first {entries.length}. Search to find the others.</p>
        {/if}
      {:else if entries && !query}
        <p class="muted">
          A job is remembered once you have accepted its change. You can also write a memory yourself.
        </p>
      {/if}
    </section>
  {/if}
</div>

<style>
  .tools {
    align-items: flex-end;
  }

  .saved {
    margin-bottom: 8px;
  }

  .search {
    flex: 1 1 160px;
  }
</style>
