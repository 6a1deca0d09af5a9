<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Select from '../controls/Select.svelte';
  import { ask } from '../host.svelte';
  import MessageForm from '../parts/MessageForm.svelte';

  /** It closes with the new memory's id, or with none when the user cancels. */
  let { kinds, onclose }: { kinds: string[]; onclose: (savedId?: string) => void } = $props();

  let chosen = $state<string>();
  const options = $derived(kinds.map((name) => name.replaceAll('-', ' ')));
  const kind = $derived(chosen ?? options[0] ?? '');

  async function write(text: string) {
    const id = await ask('writeMemory', { kind, text });
    if (id) onclose(id);
    return id !== undefined;
  }
</script>

<MessageForm id="new memory" label="What to remember" button="Remember" primary focused onsend={write}>
  {#snippet fields()}
    <div class="row">
      <span aria-hidden="true">Kind</span>
      <Select label="Kind" {options} bind:value={() => kind, (next) => (chosen = next)} />
    </div>
  {/snippet}
  <Button onclick={() => onclose()}>Cancel</Button>
</MessageForm>
