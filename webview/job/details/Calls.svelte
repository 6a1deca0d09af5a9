<script lang="ts">
  import type { ShownCall } from '../../../src/protocol/panel';
  import { problemOf } from '../../../src/domain/problem';
  import { capitalised, duration, facts, tokensInAndOut } from '../../format';
  import { growingList } from '../../growing-list.svelte';
  import { call } from '../../host.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';

  let { attemptId, tokensSoFar }: { attemptId: string; tokensSoFar: number } = $props();

  const calls = growingList(
    () => tokensSoFar,
    ({ id }: ShownCall) => id,
    (from) => call('listCalls', { attemptId, from }),
  );
</script>

{#if calls.items}
  {#each calls.items as { id, model, messages, reply, usage, milliseconds }, index (id)}
    <div class="stack tight">
      <h3>Call {index + 1} of {calls.items.length}</h3>
      <p class="muted small">{facts(model, tokensInAndOut(usage), duration(milliseconds))}</p>
      {#each [...messages, { role: 'reply', text: reply }] as { role, text }, position (position)}
        {#if text}
          <p class="small">{capitalised(role)}</p>
          <TextBlock label="{capitalised(role)} text of call {index + 1}" {text} />
        {/if}
      {/each}
    </div>
  {:else}
    <p class="muted">No call has finished.</p>
  {/each}
{/if}
{#if calls.error}<p class="prose" role="alert">{problemOf(calls.error).message}</p>{/if}
