<script lang="ts">
  import type { Snippet } from 'svelte';
  import { z } from 'zod';
  import Button from '../controls/Button.svelte';
  import { focusSoon } from '../controls/focus';
  import TextArea from '../controls/TextArea.svelte';
  import { unsent } from '../unsent.svelte';

  interface Props {
    /** Names the text while it is unsent. */
    id: string;
    label: string;
    placeholder?: string;
    button: string;
    primary?: boolean;
    focused?: boolean;
    /** Says whether the text was taken. If not, it stays. */
    onsend: (text: string) => Promise<boolean>;
    /** Gives the form a Cancel button. The text is kept for the next time. */
    oncancel?: () => unknown;
    /** Further fields, and further buttons. */
    fields?: Snippet;
    children?: Snippet;
  }
  let { id, label, placeholder, button, primary, focused, onsend, oncancel, fields, children }: Props =
    $props();

  const typed = unsent(() => id, z.string());
  const text = $derived(typed.value?.trim() ?? '');
  let sending = false;
  let form: HTMLElement;

  export function focus() {
    const box = form.querySelector<HTMLElement>('vscode-text-area');
    if (box) focusSoon(box);
  }

  async function submit() {
    if (!text || sending) return;
    sending = true;
    if (await onsend(text)) typed.value = undefined;
    sending = false;
  }
</script>

<div class="stack form" bind:this={form}>
  <TextArea
    {label}
    {placeholder}
    {focused}
    bind:value={() => typed.value ?? '', (next) => (typed.value = next || undefined)}
    onsubmit={submit}
  />
  {@render fields?.()}
  <div class="row">
    <Button {primary} disabled={!text} onclick={submit}>{button}</Button>
    {#if oncancel}<Button onclick={oncancel}>Cancel</Button>{/if}
    {@render children?.()}
  </div>
</div>

<style>
  .form {
    gap: 8px;
  }
</style>
