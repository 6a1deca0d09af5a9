<script lang="ts">
  import type { Attachment } from '../../src/domain/image';
  import Button from '../controls/Button.svelte';
  import { send } from '../host.svelte';
  import Thumbnails from '../parts/Thumbnails.svelte';
  import { attach, pastedFiles } from './attach';

  /** `onattaching` gets what settles once all that was given so far has reached the host. */
  let { images, onattaching }: { images: Attachment[]; onattaching: (attaching: Promise<void>) => void } =
    $props();

  let picker: HTMLInputElement;
  let controls: HTMLElement;
  let attaching = Promise.resolve();

  function take(event: Event, files: File[]) {
    if (files.length === 0) return;
    event.preventDefault();
    attaching = attaching.then(() => attach(files));
    onattaching(attaching);
  }

  function takePicked(event: Event) {
    take(event, [...(picker.files ?? [])]);
    picker.value = '';
  }

  function allowDrop(event: DragEvent) {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  }

  // The button that was pressed goes with its image.
  function remove(id: string) {
    controls.querySelector('button')?.focus();
    return send('removeImage', { id });
  }
</script>

<svelte:document
  onpaste={(event) => take(event, event.clipboardData ? pastedFiles(event.clipboardData) : [])}
  ondragenter={allowDrop}
  ondragover={allowDrop}
  ondrop={(event) => take(event, [...(event.dataTransfer?.files ?? [])])}
/>

{#if images.length > 0}<Thumbnails {images} onremove={remove} />{/if}
<p class="muted small" bind:this={controls}>
  <Button link onclick={() => picker.click()}>Attach a screenshot</Button>, paste one, or hold Shift and drop
  it here.
  <input
    bind:this={picker}
    type="file"
    accept="image/png,image/jpeg,image/gif,image/webp"
    multiple
    hidden
    onchange={takePicked}
  />
</p>
