<script lang="ts">
  import { untrack } from 'svelte';
  import { problemOf } from '../../../src/domain/problem';
  import { call } from '../../host.svelte';
  import Fold from '../../parts/Fold.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';
  import Patch from '../diff/Patch.svelte';

  let props: { callId: number; index: number; title: string; hasEnded: boolean } = $props();

  const hasEnded = $derived(props.hasEnded);
  const use = $derived.by(() => {
    void hasEnded;
    return untrack(() => call('viewToolUse', { callId: props.callId, index: props.index }));
  });

  /** A file's lines are fenced for the model. */
  const unfenced = (text: string) => text.replace(/^(`{3,})\n([^]*)\n\1$/m, '$2');
</script>

{#await use then { name, input, result }}
  <div class="stack tight">
    {#if result?.diff}<Patch label="Diff of {props.title}" patch={result.diff} />{/if}
    {#if result && (!result.diff || name === 'run')}
      <TextBlock
        label="Output of {props.title}"
        text={name === 'read' ? unfenced(result.text) : result.text}
      />
    {:else if result}
      <p class="prose muted small">{result.text}</p>
    {/if}
    <div class="small">
      <Fold title="Arguments" gist={input.slice(0, 200)} startsOpen={!result}>
        <TextBlock label="Arguments of {props.title}" text={input} />
      </Fold>
    </div>
  </div>
{:catch error}
  <p class="prose" role="alert">{problemOf(error).message}</p>
{/await}
