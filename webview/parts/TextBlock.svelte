<script lang="ts">
  interface Props {
    label: string;
    text: string;
    /** Keeps the end in view as the text grows, unless the reader has scrolled up. */
    follow?: boolean;
  }
  let { label, text, follow = false }: Props = $props();
  let atEnd = true;

  function followEnd(element: HTMLElement) {
    if (text && atEnd) element.scrollTop = element.scrollHeight;
  }
</script>

<!-- What scrolls must be reachable by keyboard. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<pre
  class="code prose"
  role="group"
  aria-label={label}
  tabindex="0"
  onscroll={({ currentTarget: box }) => (atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 24)}
  {@attach follow && followEnd}>{text}</pre>

<style>
  pre {
    max-height: min(360px, 55vh);
    padding: 8px 10px;
    overflow-y: auto;
    border: 1px solid var(--vscode-contrastBorder, transparent);
    border-radius: var(--radius);
    background: var(--vscode-textCodeBlock-background);
    unicode-bidi: plaintext;
  }
</style>
