<script lang="ts">
  import { z } from 'zod';
  import type { ShownJob } from '../../../src/protocol/panel';
  import Button from '../../controls/Button.svelte';
  import TextArea from '../../controls/TextArea.svelte';
  import { act } from '../../host.svelte';
  import Section from '../../parts/Section.svelte';
  import { unsent } from '../../unsent.svelte';
  import Instructions from './Instructions.svelte';

  let { view }: { view: ShownJob } = $props();

  const unread = $derived(view.instructions.filter(({ isRead }) => !isRead));
  /** What was in the text box when the job finished. */
  const typed = unsent(() => `instruction ${view.job.id}`, z.string());

  async function request() {
    const instruction = [...unread.map(({ text }) => text), typed.value ?? ''].join('\n\n');
    if (await act({ type: 'requestChanges', instruction })) typed.value = undefined;
  }
</script>

{#if unread.length > 0 || typed.value !== undefined}
  <Section title="The job finished before a model read this">
    <Instructions instructions={unread} />
    {#if typed.value !== undefined}
      <TextArea
        label="Not sent"
        bind:value={() => typed.value ?? '', (next) => (typed.value = next || undefined)}
      />
    {/if}
    {#if view.actions.includes('requestChanges')}
      <div><Button onclick={request}>Send as Change Request</Button></div>
    {/if}
  </Section>
{/if}
