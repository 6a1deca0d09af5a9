<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    primary?: boolean;
    /** Drawn as a link, for a lesser action. */
    link?: boolean;
    disabled?: boolean;
    /** Further clicks are ignored until its promise settles. */
    onclick: () => unknown;
    children: Snippet;
  }
  let { primary = false, link = false, disabled = false, onclick, children }: Props = $props();
  let busy = $state(false);

  async function run() {
    if (busy || disabled) return;
    busy = true;
    try {
      await onclick();
    } finally {
      busy = false;
    }
  }
</script>

{#if link}
  <button type="button" class={['link', { busy }]} {disabled} onclick={run}>{@render children()}</button>
{:else}
  <!-- The real button is in the element's shadow root. -->
  <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
  <vscode-button appearance={primary ? 'primary' : 'secondary'} {disabled} class={{ busy }} onclick={run}>
    {@render children()}
  </vscode-button>
{/if}

<style>
  vscode-button {
    max-width: 100%;
    border-radius: var(--radius);
  }

  vscode-button::part(control) {
    border-color: var(--vscode-button-border, var(--vscode-contrastBorder, transparent));
    text-align: start;
    white-space: normal;
  }

  .busy {
    opacity: 0.6;
    transition: opacity 0s 200ms;
  }
</style>
