<script lang="ts">
  import { outcomeOfSearch, SOURCE_NAMES } from '../../src/domain/research';
  import type { Answering, ChatTurn } from '../../src/domain/stack/chat';
  import type { StackView } from '../../src/protocol/stack-view';
  import { counted } from '../../src/domain/text';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { dollars, facts, tokens } from '../format';
  import Fold from '../parts/Fold.svelte';
  import Notices from '../parts/Notices.svelte';
  import PlaceLink from '../parts/PlaceLink.svelte';
  import RemedyButton from '../parts/RemedyButton.svelte';
  import SourceLink from '../research/SourceLink.svelte';
  import Answer from './Answer.svelte';
  import Proposals from './Proposals.svelte';

  interface Props {
    /** The stack that takes the tasks which an answer proposes. */
    view?: StackView;
    opens?: 'openChanged';
    turn: ChatTurn;
    answering?: Answering;
    onask: (question: string) => unknown;
  }
  let { view, opens, turn, answering, onask }: Props = $props();

  const { ending, problem, usage, shown, searches } = $derived(turn);
</script>

<div class="stack turn">
  <p class="question prose" dir="auto"><span class="unseen">You asked:</span>{turn.question}</p>
  {#if answering && !ending}
    {#if answering.text}<p class="prose" dir="auto">{answering.text}</p>{/if}
    <p class="marked muted small"><Icon name="loading" />{answering.label}</p>
  {:else}
    <Answer pieces={turn.pieces} {opens} />
    {#each turn.documents as { number, title, url } (number)}
      <div class="small"><SourceLink {number} {title} {url} /></div>
    {/each}
    {#if view}<Proposals {view} proposals={turn.proposals} />{/if}
    {#if ending !== 'answered'}
      <p class="marked">
        <Icon {...problem ? { name: 'error', tone: 'bad' } : { name: 'circle-slash', tone: 'muted' }} />
        <span class="prose">
          {problem?.message ??
            (ending ? 'You stopped this answer.' : 'No answer has arrived in this window.')}
        </span>
      </p>
      <div class="row">
        {#if problem?.remedy}<RemedyButton remedy={problem.remedy} />{/if}
        <Button link onclick={() => onask(turn.question)}>Ask Again</Button>
      </div>
    {/if}
    {#if turn.model}
      <div class="small">
        <Fold
          title="Read {counted(new Set(shown.map(({ path }) => path)).size, 'file')}"
          gist={facts(
            turn.model,
            usage && tokens(usage),
            usage && usage.dollars > 0 && dollars(usage.dollars),
          )}
          mark={turn.notices.length > 0 ? { name: 'info', tone: 'accent' } : undefined}
        >
          <ul>
            {#each shown as place, index (index)}<li><PlaceLink {place} {opens} /></li>{/each}
            {#each searches as search, index (index)}
              <li>{SOURCE_NAMES[search.source]}: {search.query} ({outcomeOfSearch(search)})</li>
            {/each}
          </ul>
          <Notices notices={turn.notices} />
        </Fold>
      </div>
    {/if}
  {/if}
</div>

<style>
  .turn {
    position: relative;
    gap: 8px;
  }

  .question {
    align-self: flex-end;
    max-width: 90%;
    padding: 6px 10px;
    border: 1px solid var(--vscode-contrastBorder, transparent);
    border-radius: 8px;
    background: color-mix(in srgb, var(--vscode-foreground) 8%, transparent);
  }
</style>
