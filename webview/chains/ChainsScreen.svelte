<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import { presetNamed } from '../../src/domain/chain/presets';
  import { SOURCE_LABELS } from '../../src/protocol/saved-chain';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { capitalised, facts } from '../format';
  import { ask, refresh, send } from '../host.svelte';
  import Notices from '../parts/Notices.svelte';
  import ChainEditor from './ChainEditor.svelte';

  let { screen }: { screen: ScreenOf<'chains'> } = $props();

  const { name, source, file, chain, problem } = $derived(screen.selected);
  const inUse = $derived(
    screen.chains.filter((one) => one === screen.chains.find((other) => other.name === one.name)),
  );
  const shadowed = $derived(screen.chains.flatMap((one) => (inUse.includes(one) ? [] : (one.problem ?? []))));
  let editor = $state<ChainEditor>();

  async function reset() {
    if (await ask('resetChain', {})) await editor?.startOver();
  }
</script>

<svelte:window onfocus={refresh} />

<div class="stack loose">
  <header class="stack tight">
    <p class="muted small">{screen.repository}</p>
    <h1>Chains</h1>
    <p class="muted">
      The steps that a job takes once it has found the code. Changes are saved as you make them.
    </p>
  </header>

  <nav class="row" aria-label="Chains">
    {#each inUse as one (one.name)}
      <button
        type="button"
        class="tab"
        aria-current={one.name === name}
        onclick={() => send('selectChain', { name: one.name })}
      >
        {capitalised(one.name)}{#if one.problem}<Icon name="error" tone="bad" />{/if}
      </button>
    {/each}
  </nav>

  <section class="stack" aria-label={capitalised(name)}>
    <div class="row">
      <p class="muted about" role="status">
        {facts(
          capitalised(SOURCE_LABELS[source]),
          name === screen.defaultName && 'Runs unless you choose another',
          source === 'preset' && presetNamed(name)?.purpose,
        )}
      </p>
      {#if source === 'override'}<Button link onclick={reset}>Reset</Button>{/if}
    </div>
    {#if chain}
      {#key name}<ChainEditor bind:this={editor} {screen} saved={chain} />{/key}
    {:else}
      <div class="marked" role="alert">
        <Icon name="error" tone="bad" />
        <p class="prose">{problem}</p>
      </div>
    {/if}
  </section>

  <div class="row">
    {#if chain}<Button onclick={() => send('copyChain', {})}>Copy to New Chain…</Button>{/if}
    <!-- The setting holds in every repository, where that name could mean another chain. -->
    {#if chain && name !== screen.defaultName && source !== 'repository'}<Button
        onclick={() => send('makeChainDefault', {})}
      >
        Use for New Jobs
      </Button>{/if}
    {#if file}<Button onclick={() => send('openChainFile', {})}>Open File</Button>{/if}
    {#if source === 'user' || source === 'repository'}<Button onclick={() => send('removeChain', {})}>
        Delete…
      </Button>{/if}
  </div>
  <Notices notices={shadowed} />
</div>

<style>
  nav {
    gap: 0 20px;
    margin-bottom: -8px;
    border-bottom: 1px solid var(--line);
  }

  .tab {
    display: flex;
    align-items: center;
    gap: 4px;
    margin-bottom: -1px;
    padding: 4px 0;
    border-bottom: 2px solid transparent;
    color: var(--muted);
  }

  .tab[aria-current='true'] {
    border-color: var(--vscode-panelTitle-activeBorder);
    color: var(--vscode-foreground);
  }

  .about {
    min-width: 0;
  }
</style>
