<script lang="ts">
  import Checkbox from '../controls/Checkbox.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { send } from '../host.svelte';
  import Reasons from './Reasons.svelte';

  interface Props {
    label: string;
    /** A file with reasons was found by the search, so it exists and can be opened. */
    files: { path: string; reasons?: string[] }[];
    picked: string[];
  }
  let { label, files, picked = $bindable() }: Props = $props();
</script>

<div class="stack tight" role="group" aria-label={label}>
  {#each files as { path, reasons }, index (index)}
    <div class="marked">
      <div class="grow">
        <Checkbox
          label={path}
          checked={picked.includes(path)}
          onchange={(on) => (picked = on ? [...picked, path] : picked.filter((other) => other !== path))}
        />
        {#if reasons}<div class="reasons"><Reasons {reasons} /></div>{/if}
      </div>
      {#if reasons}
        <IconButton icon="go-to-file" label="Open {path}" onclick={() => send('open', { path })} />
      {/if}
    </div>
  {/each}
</div>

<style>
  .reasons {
    padding-inline-start: 28px;
  }
</style>
