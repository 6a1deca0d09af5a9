<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import { nameOf } from '../../src/domain/stack/stack';
  import { STACK_STATE_NAMES } from '../../src/protocol/stack-view';
  import IconButton from '../controls/IconButton.svelte';
  import { dollars, facts, tokens } from '../format';
  import { refresh, send } from '../host.svelte';
  import Chat from './Chat.svelte';
  import NextAction from './NextAction.svelte';
  import Options from './Options.svelte';
  import Superseded from './Superseded.svelte';
  import TaskList from './TaskList.svelte';

  let { screen }: { screen: ScreenOf<'stack'> } = $props();

  const { view } = $derived(screen);
  const { base, usage } = $derived(view);
</script>

<svelte:window onfocus={refresh} />

<div class="halves">
  <div class="stack loose">
    <header class="stack tight">
      <p class="muted small">{facts(screen.repository, 'Stacked tasks')}</p>
      <div class="marked">
        <h1 class="grow" dir="auto">{nameOf(view)}</h1>
        <IconButton icon="trash" label="Delete stack" onclick={() => send('deleteStack', {})} />
      </div>
      <p class="row muted small">
        <span class="badge" role="status">{STACK_STATE_NAMES[view.state]}</span>
        {facts(
          base
            ? `From ${base.branch ?? 'HEAD'} at ${base.commit.slice(0, 7)}`
            : 'Starts from HEAD, without uncommitted work',
          usage.inputTokens > 0 && tokens(usage),
          usage.dollars > 0 && dollars(usage.dollars),
        )}
      </p>
    </header>
    <NextAction {view} forge={screen.forge} />
    <TaskList {view} />
    <div>
      {#if view.state !== 'landed'}<Options {screen} />{/if}
      <Superseded work={view.superseded} />
    </div>
  </div>
  <Chat {screen} />
</div>

<style>
  .halves {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 24px;
  }

  @media (min-width: 760px) {
    .halves {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
