<script lang="ts">
  import type { Question } from '../../../src/domain/job/understanding';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { act } from '../../host.svelte';
  import MessageForm from '../../parts/MessageForm.svelte';
  import Words from '../../parts/Words.svelte';
  import JobActions from '../JobActions.svelte';
  import Card from './Card.svelte';

  let { view, question }: { view: ShownJob; question: Question } = $props();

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
  <MessageForm id="answer {view.job.id}" label="Your answer" button="Send Answer" primary onsend={answer}>
    <JobActions {view} secondary={{ label: 'Skip', run: () => answer('') }} />
  </MessageForm>
</Card>

<style>
  li > button {
    width: 100%;
    padding: 5px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--vscode-foreground) 5%, transparent);
  }

  li > button:hover {
    border-color: var(--vscode-focusBorder);
    background: var(--vscode-list-hoverBackground);
  }
</style>
