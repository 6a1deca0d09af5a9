<script lang="ts">
  import type { Problem } from '../../src/domain/problem';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import RemedyButton from './RemedyButton.svelte';

  let { problem, ondismiss }: { problem: Problem; ondismiss: () => void } = $props();
</script>

<div class="banner marked" role="alert">
  <Icon name="error" tone="bad" />
  <div class="grow stack tight">
    <p class="prose">{problem.message}</p>
    {#if problem.remedy}<div><RemedyButton remedy={problem.remedy} /></div>{/if}
  </div>
  <IconButton icon="close" label="Dismiss" onclick={ondismiss} />
</div>

<style>
  .banner {
    position: sticky;
    top: 8px;
    z-index: 2;
    margin-bottom: 16px;
    padding: 10px;
    border: 1px solid var(--vscode-inputValidation-errorBorder);
    border-radius: var(--radius);
    background: var(--vscode-editorWidget-background);
  }

  .banner > :global(button) {
    margin: -2px -4px -2px 0;
  }

  :global(html):has(.banner) {
    scroll-padding-top: 110px;
  }
</style>
