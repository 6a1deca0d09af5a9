<script lang="ts">
  import { hookInstruction, type Delivery } from '../../../src/domain/delivery';
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import { act, received, send } from '../../host.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';

  interface Props {
    delivery: Delivery;
    /** Opens the delivery's form. Absent while a form is open. */
    onretry?: (form: 'apply' | 'pull-request') => void;
  }
  let { delivery, onretry }: Props = $props();

  const { intent, problem, refusedBy } = $derived(delivery);
  const instruction = $derived(hookInstruction(delivery));
  const retry = $derived(
    refusedBy === 'remote' ? 'Change Branch or Message…' : refusedBy ? 'Change Message…' : 'Try Again…',
  );

  // The job keeps why its delivery failed, and a hook's output is too long for the banner.
  $effect(() => {
    if (problem && problem === received.problem?.message) received.problem = undefined;
  });
</script>

{#if problem}
  {const [reason, ...output] = $derived(problem.split('\n'))}
  <p class="marked" role="alert"><Icon name="warning" tone="warning" /><span class="grow">{reason}</span></p>
  {#if output.length > 0}<TextBlock label="Output of git" text={output.join('\n')} />{/if}
  {#if instruction ?? (intent && onretry)}
    <div class="row">
      {#if intent && onretry}
        <Button primary onclick={() => onretry(intent.way === 'pull-request' ? intent.way : 'apply')}>
          {retry}
        </Button>
      {/if}
      {#if instruction}
        <Button onclick={() => act({ type: 'requestChanges', instruction })}>Send Output to Coder</Button>
      {/if}
    </div>
  {/if}
{:else if intent}
  <p class="muted">A delivery was interrupted. Finishing it repeats no step that was done.</p>
  <div>
    <Button primary={onretry !== undefined} onclick={() => send('deliver', intent)}>Finish Delivery</Button>
  </div>
{/if}
