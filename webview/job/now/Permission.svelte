<script lang="ts">
  import { describeRequest, patternOf, type CommandRequest } from '../../../src/domain/permission';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import Card from './Card.svelte';

  /** `whyNoSandbox` names the cause and the remedy. */
  let { request, whyNoSandbox }: { request: CommandRequest; whyNoSandbox?: string } = $props();

  const pattern = $derived(patternOf(request));
  const permit = (allow: 'once' | 'pattern' | 'no') => act({ type: 'permit', allow });
</script>

<Card title="Run this command?" mark={{ name: 'terminal', tone: 'accent' }} urgent>
  <p>{describeRequest(request)}</p>
  <p class="command">{request.command}</p>
  <div class="row">
    <Button primary onclick={() => permit('once')}>Allow Once</Button>
    {#if pattern}<Button onclick={() => permit('pattern')}>Allow “{pattern} …” for This Job</Button>{/if}
    <Button onclick={() => permit('no')}>Don’t Run</Button>
  </div>
  <p class="muted small">
    If it doesn’t run, the model is told so and goes on.
    {#if whyNoSandbox}This job has no sandbox: {whyNoSandbox}{/if}
  </p>
</Card>
