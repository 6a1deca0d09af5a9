<script lang="ts">
  import type { Remedy } from '../../src/domain/problem';
  import Button from '../controls/Button.svelte';
  import { send } from '../host.svelte';

  let { remedy }: { remedy: Remedy } = $props();

  const LABELS: Record<Remedy['action'], string> = {
    chooseModel: 'Choose Model',
    setKey: 'Set API Key',
    startServer: 'Start Server',
    installModel: 'Install Model',
    raiseCap: 'Raise Cap',
  };
</script>

<Button primary onclick={() => send('mend', { remedy })}>{LABELS[remedy.action]}</Button>
