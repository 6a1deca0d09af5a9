<script lang="ts">
  import { untrack } from 'svelte';
  import { problemOf } from '../../../src/domain/problem';
  import { capitalised, duration, facts, tokensInAndOut } from '../../format';
  import { call } from '../../host.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';

  let props: { attemptId: string; tokensSoFar: number } = $props();

  // Each redraw of the job makes the props anew; only a further reply is worth asking again for.
  const version = $derived(props.tokensSoFar);
  const calls = $derived.by(() => {
    void version;
    return untrack(() => call('listCalls', { attemptId: props.attemptId }));
  });
</script>

{#await calls then list}
  {#each list as { id, model, messages, reply, usage, milliseconds }, index (id)}
    <div class="stack tight">
      <h3>Call {index + 1} of {list.length}</h3>
      <p class="muted small">{facts(model, tokensInAndOut(usage), duration(milliseconds))}</p>
      {#each [...messages, { role: 'reply', text: reply }] as { role, text }, position (position)}
        <p class="small">{capitalised(role)}</p>
        <TextBlock label="{capitalised(role)} text of call {index + 1}" {text} />
      {/each}
    </div>
  {:else}
    <p class="muted">No call has finished.</p>
  {/each}
{:catch error}
  <p class="prose" role="alert">{problemOf(error).message}</p>
{/await}
