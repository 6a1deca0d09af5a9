<script lang="ts">
  import { tick } from 'svelte';
  import { z } from 'zod';
  import { hookInstruction } from '../../../src/domain/delivery';
  import { forgeTerms } from '../../../src/domain/forge';
  import type { ShownJob } from '../../../src/protocol/panel';
  import Button from '../../controls/Button.svelte';
  import Icon from '../../controls/Icon.svelte';
  import { act, received, send } from '../../host.svelte';
  import Section from '../../parts/Section.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';
  import { unsent } from '../../unsent.svelte';
  import { keepsChange } from '../proof/standing';
  import DeliveryForm from './DeliveryForm.svelte';

  let { view }: { view: ShownJob } = $props();

  const { job, actions } = $derived(view);
  const { pullRequest, sent, intent, problem, refusedBy } = $derived(job.delivery ?? {});
  const instruction = $derived(hookInstruction(job.delivery));
  // The form is gone while a delivery runs. It comes back as it was after a failure, and closed after a success.
  const key = $derived(`${job.id} ${pullRequest ? sent?.commit : ''}`);
  const form = unsent(() => `deliver ${key}`, z.enum(['apply', 'pull-request']));
  let buttons = $state<HTMLElement>();

  // The job keeps why its delivery failed, and a hook's output is too long for the banner.
  $effect(() => {
    if (problem && problem === received.problem?.message) received.problem = undefined;
  });

  async function close() {
    form.value = undefined;
    await tick();
    buttons?.focus();
  }
</script>

{#if keepsChange(view) || form.value}
  <Section title="Deliver">
    {#if problem}
      {const [reason, ...output] = $derived(problem.split('\n'))}
      <p class="marked" role="alert">
        <Icon name="warning" tone="warning" /><span class="grow">{reason}</span>
      </p>
      {#if output.length > 0}<TextBlock label="Output of git" text={output.join('\n')} />{/if}
      {#if instruction ?? (intent && !form.value)}
        <div class="row">
          {#if instruction}
            <Button onclick={() => act({ type: 'requestChanges', instruction })}>Send Output to Coder</Button>
          {/if}
          {#if intent && !form.value}
            <Button onclick={() => (form.value = intent.way === 'pull-request' ? intent.way : 'apply')}>
              {refusedBy === 'remote'
                ? 'Change Branch or Message…'
                : refusedBy
                  ? 'Change Message…'
                  : 'Try Again…'}
            </Button>
          {/if}
        </div>
      {/if}
    {/if}
    {#if intent && !problem}
      <p class="muted">A delivery was cut short. Finishing it repeats no step that was done.</p>
      <div class="row">
        <Button primary onclick={() => send('deliver', intent)}>Finish Delivery</Button>
      </div>
    {/if}
    {#if form.value}
      <DeliveryForm {view} {key} kind={form.value} onclose={close} />
    {:else}
      <div class="row" tabindex="-1" bind:this={buttons}>
        <Button onclick={() => (form.value = 'apply')}>Apply…</Button>
        <Button onclick={() => (form.value = 'pull-request')}>
          {pullRequest && job.delivery?.progress?.state !== 'closed' ? 'Update' : 'Open'}
          {forgeTerms(view.forge).PullRequest}…
        </Button>
        {#if actions.includes('addressReview')}
          <Button onclick={() => send('chooseFeedback', {})}>Address Review…</Button>
        {/if}
        <Button onclick={() => send('savePatch', {})}>Save Patch…</Button>
      </div>
    {/if}
  </Section>
{/if}
