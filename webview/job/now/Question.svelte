<script lang="ts">
  import type { Question } from '../../../src/domain/job/understanding';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import MessageForm from '../../parts/MessageForm.svelte';
  import Words from '../../parts/Words.svelte';
  import Card from './Card.svelte';

  let { jobId, question }: { jobId: string; question: Question } = $props();

  const answer = (text: string) => act({ type: 'answer', text });
</script>

<Card title="One question" mark={{ name: 'question', tone: 'accent' }} urgent>
  <p class="prose" dir="auto"><Words text={question.text} /></p>
  {#if question.suggestions.length > 0}
    <ul class="stack tight" aria-label="Suggested answers">
      {#each question.suggestions as suggestion, index (index)}
        <li>
          <button type="button" dir="auto" onclick={() => answer(suggestion)}>
            <Words text={suggestion} />
          </button>
        </li>
      {/each}
    </ul>
  {/if}
  <MessageForm id="answer {jobId}" label="Your answer" button="Send Answer" primary onsend={answer}>
    <Button onclick={() => answer('')}>Skip</Button>
  </MessageForm>
</Card>

<style>
  button {
    width: 100%;
    padding: 5px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--vscode-foreground) 5%, transparent);
  }

  button:hover {
    border-color: var(--vscode-focusBorder);
    background: var(--vscode-list-hoverBackground);
  }
</style>
