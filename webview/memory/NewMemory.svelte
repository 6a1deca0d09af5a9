<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Select from '../controls/Select.svelte';
  import { send } from '../host.svelte';
  import MessageForm from '../parts/MessageForm.svelte';

  let { kinds, onclose }: { kinds: string[]; onclose: () => void } = $props();

  let chosen = $state<string>();
  const options = $derived(kinds.map((name) => name.replaceAll('-', ' ')));
  const kind = $derived(chosen ?? options[0] ?? '');

  async function write(text: string) {
    const written = await send('writeMemory', { kind, text });
    if (written) onclose();
    return written;
  }
</script>

<MessageForm id="new memory" label="What to remember" button="Remember" primary focused onsend={write}>
  {#snippet fields()}
    <div class="row">
      <span aria-hidden="true">Kind</span>
      <Select label="Kind" {options} bind:value={() => kind, (next) => (chosen = next)} />
    </div>
  {/snippet}
  <Button onclick={onclose}>Cancel</Button>
</MessageForm>
