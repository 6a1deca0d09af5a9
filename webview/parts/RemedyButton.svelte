<script lang="ts">
  import { REMEDY_LABELS, type Remedy } from '../../src/domain/problem';
  import Button from '../controls/Button.svelte';
  import { send } from '../host.svelte';

  let { remedy }: { remedy: Remedy } = $props();
</script>

<Button primary onclick={() => send('applyRemedy', { remedy })}>{REMEDY_LABELS[remedy.action]}</Button>
