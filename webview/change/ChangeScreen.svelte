<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import { counted } from '../../src/domain/text';
  import Button from '../controls/Button.svelte';
  import { capitalised, facts } from '../format';
  import { refresh, send } from '../host.svelte';
  import Card from '../job/cards/Card.svelte';
  import ChangeResult from './ChangeResult.svelte';

  let { screen }: { screen: ScreenOf<'change'> } = $props();

  const { repository, title, activity, problem, result } = $derived(screen);
</script>

<svelte:window onfocus={refresh} />

<div class="stack loose">
  <header class="stack tight">
    <p class="muted small">
      {facts(
        repository,
        result && counted(result.changedFiles, 'file'),
        result && `based on ${result.base.slice(0, 7)}`,
      )}
    </p>
    <h1 dir="auto">{title}</h1>
  </header>
  {#if activity !== undefined}
    <Card title="Proving your changes" mark={{ name: 'loading', tone: 'accent' }}>
      <div class="marked">
        <p class="muted grow" role="status">{capitalised(activity)}</p>
        <Button onclick={() => send('cancelProof', {})}>Cancel</Button>
      </div>
    </Card>
  {:else if result}
    <ChangeResult {result} />
  {:else}
    <Card
      title={problem ? 'The proof did not finish' : 'No proof yet'}
      mark={problem ? { name: 'error', tone: 'bad' } : { name: 'beaker', tone: 'muted' }}
    >
      <p class="prose">
        {problem?.message ?? 'Your tests run on a copy of your files, with and without your changes.'}
      </p>
      <div class="row"><Button primary onclick={() => send('proveAgain', {})}>Prove My Changes</Button></div>
    </Card>
  {/if}
</div>
