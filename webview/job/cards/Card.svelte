<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon, { type Mark } from '../../controls/Icon.svelte';

  interface Props {
    title: string;
    mark: Mark;
    /** The job waits for the user. */
    urgent?: boolean;
    children: Snippet;
  }
  let { title, mark, urgent = false, children }: Props = $props();
  const id = $props.id();

  // The button that was pressed disappeared with its card, so this card takes the focus.
  function catchFocus(heading: HTMLElement) {
    if (document.hasFocus() && document.activeElement === document.body) heading.focus();
  }
</script>

<section class={['stack', { urgent }]} aria-labelledby={id}>
  <h2 {id} tabindex="-1" {@attach catchFocus}><Icon {...mark} />{title}</h2>
  {@render children()}
</section>

<style>
  section {
    padding: 14px clamp(10px, 2.5vw, 18px) 16px;
    border: 1px solid var(--line);
    border-radius: 6px;
  }

  .urgent {
    border-color: var(--vscode-focusBorder);
  }

  h2 {
    display: flex;
    align-items: center;
    gap: 8px;
    font-size: 1.15em;
    scroll-margin-top: 100vh;
  }
</style>
