<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { ask, send } from '../host.svelte';
  import MessageForm from '../parts/MessageForm.svelte';
  import Turn from './Turn.svelte';

  let { screen }: { screen: ScreenOf<'stack'> } = $props();

  const { view, turns, answering } = $derived(screen);
  let atEnd = true;
  let pressed: Element | null = null;

  /** Keeps the end in view as the chat grows, unless the reader has scrolled up. */
  function followEnd(element: HTMLElement) {
    if (screen && atEnd) element.scrollTop = element.scrollHeight;
  }

  // A citation opens beside the panel, which narrows it and moves the chat below the tasks.
  function keepPlace() {
    if (pressed?.isConnected) pressed.scrollIntoView({ block: 'center' });
  }

  async function put(question: string) {
    atEnd = true;
    return (await ask('ask', { question })) ?? false;
  }
</script>

<svelte:window
  onresize={keepPlace}
  onclick={({ target }) => (pressed = target instanceof Element ? target.closest('[role=log] button') : null)}
/>

<section class="stack" aria-label="Chat">
  <div class="marked">
    <h2 class="grow">Chat</h2>
    {#if turns.length > 0}<IconButton
        icon="clear-all"
        label="Clear chat"
        onclick={() => send('clearChat', {})}
      />{/if}
  </div>
  <!-- What scrolls must be reachable by keyboard. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="turns stack loose"
    role="log"
    aria-label="Conversation"
    aria-busy={answering !== undefined}
    tabindex="0"
    onscroll={({ currentTarget: box }) => (atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 24)}
    {@attach followEnd}
  >
    {#each turns as turn (turn.id)}
      <Turn {view} {turn} answering={answering?.turnId === turn.id ? answering : undefined} onask={put} />
    {:else}
      <p class="muted">
        Ask how something works, or have a change split into tasks. Answers come from your files as they are
        now, and each citation is checked against them.
      </p>
    {/each}
  </div>
  <MessageForm
    id="stack.{view.id}.question"
    label="Question"
    placeholder="Ask about the code"
    button="Ask"
    onsend={put}
  >
    {#if answering}<Button onclick={() => send('stopAnswer', {})}>Stop Answer</Button>{/if}
  </MessageForm>
</section>

<style>
  section {
    max-height: calc(100vh - 60px);
    padding-top: 16px;
    border-top: 1px solid var(--line);
  }

  .turns {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }

  @media (min-width: 760px) {
    section {
      position: sticky;
      top: 20px;
      height: calc(100vh - 60px);
      padding: 0 0 0 24px;
      border-top: 0;
      border-left: 1px solid var(--line);
    }
  }
</style>
