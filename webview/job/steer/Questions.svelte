<script lang="ts">
  import type { Answering, ChatTurn } from '../../../src/domain/stack/chat';
  import Button from '../../controls/Button.svelte';
  import { ask, send } from '../../host.svelte';
  import MessageForm from '../../parts/MessageForm.svelte';
  import Turn from '../../stack/Turn.svelte';
  import Card from '../cards/Card.svelte';

  let { jobId, turns, answering }: { jobId: string; turns: ChatTurn[]; answering?: Answering } = $props();

  const put = async (question: string) => (await ask('ask', { question })) ?? false;
  let form = $state<MessageForm>();

  export const focus = () => form?.focus();
</script>

<Card title="Ask about the change" mark={{ name: 'comment-discussion', tone: 'muted' }}>
  {#if turns.length > 0}
    <div class="stack loose" role="log" aria-label="Conversation" aria-busy={answering !== undefined}>
      {#each turns as turn (turn.id)}
        <Turn
          {turn}
          answering={answering?.turnId === turn.id ? answering : undefined}
          opens="openChanged"
          onask={put}
        />
      {/each}
    </div>
  {/if}
  <MessageForm
    id="ask {jobId}"
    label="Question"
    placeholder="Why this way? What else calls it? Asking changes nothing."
    button="Ask"
    onsend={put}
    bind:this={form}
  >
    {#if answering}<Button onclick={() => send('stopAnswer', {})}>Stop Answer</Button>{/if}
  </MessageForm>
</Card>
