<script lang="ts">
  import { titleOf, type EntryDraft } from '../../src/domain/stack/stack';
  import type { StackView } from '../../src/protocol/stack-view';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { send } from '../host.svelte';
  import Words from '../parts/Words.svelte';

  let { view, proposals }: { view: StackView; proposals: EntryDraft[] } = $props();

  const isListed = ({ kind, text }: EntryDraft) =>
    view.entries.some((entry) => entry.kind === kind && entry.text === text);
  const missing = $derived(proposals.filter((proposal) => !isListed(proposal)));
  const add = (entries: EntryDraft[]) => send('editStack', { type: 'insert', entries });
</script>

{#if proposals.length > 0}
  <ol aria-label="Proposed tasks">
    {#each proposals as proposal, index (index)}
      {const listed = $derived(isListed(proposal))}
      <li class="marked">
        <div class="grow" dir="auto">
          <h3>{proposal.kind === 'pause' ? 'Pause: ' : ''}{titleOf(proposal)}</h3>
          <p class="prose">
            <Words
              text={proposal.text
                .replace(/^#+\s+/, '')
                .slice(titleOf(proposal).length)
                .trim()}
            />
          </p>
        </div>
        <IconButton
          icon={listed ? 'check' : 'add'}
          label={listed ? `Proposal ${index + 1} is in the list` : `Add proposal ${index + 1} to the list`}
          disabled={listed}
          onclick={() => add([proposal])}
        />
      </li>
    {/each}
  </ol>
  {#if missing.length > 1}<div>
      <Button onclick={() => add(missing)}>Add {missing.length} to List</Button>
    </div>{/if}
{/if}

<style>
  ol {
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  li {
    padding: 6px 6px 6px 10px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }
</style>
