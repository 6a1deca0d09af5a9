<script lang="ts">
  import { focusSoon } from './focus';

  interface Props {
    label: string;
    value: string;
    placeholder?: string;
    rows?: number;
    focused?: boolean;
    /** Runs on Ctrl+Enter and Cmd+Enter. */
    onsubmit?: () => unknown;
  }
  let { label, value = $bindable(), placeholder = '', rows = 2, focused, onsubmit }: Props = $props();

  function submitOnKeys(element: HTMLElement) {
    element.onkeydown = (event) => {
      if (!onsubmit || event.key !== 'Enter' || event.isComposing) return;
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      onsubmit();
    };
  }
</script>

<vscode-text-area
  {value}
  {placeholder}
  resize="vertical"
  style:--rows={rows}
  oninput={(event: { currentTarget: { value: string } }) => (value = event.currentTarget.value)}
  {@attach submitOnKeys}
  {@attach focused && focusSoon}
>
  {label}
</vscode-text-area>

<style>
  vscode-text-area {
    display: block;
  }

  vscode-text-area::part(label) {
    margin-bottom: 4px;
  }

  vscode-text-area::part(control) {
    display: block;
    min-width: 0;
    min-height: calc(var(--rows) * 1.5em + 14px);
    max-height: 60vh;
    padding: 6px 8px;
    border-radius: var(--radius);
    line-height: 1.5;
    field-sizing: content;
    unicode-bidi: plaintext;
  }

  vscode-text-area::part(control)::placeholder {
    color: var(--vscode-input-placeholderForeground);
  }
</style>
