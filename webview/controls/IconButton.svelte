<script lang="ts">
  import Icon from './Icon.svelte';

  interface Props {
    icon: string;
    label: string;
    pressed?: boolean;
    /** It keeps the focus while disabled, so the keyboard does not lose its place. */
    disabled?: boolean;
    onclick: () => unknown;
  }
  let { icon, label, pressed, disabled = false, onclick }: Props = $props();
</script>

<button
  type="button"
  title={label}
  aria-label={label}
  aria-pressed={pressed}
  aria-disabled={disabled}
  onclick={() => disabled || onclick()}
>
  <Icon name={icon} />
</button>

<style>
  button {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: 24px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    color: var(--vscode-icon-foreground);
  }

  button:hover {
    border-color: var(--vscode-toolbar-hoverOutline, transparent);
    background: var(--vscode-toolbar-hoverBackground);
  }

  button[aria-pressed='true'] {
    border-color: var(--vscode-inputOption-activeBorder);
    color: var(--vscode-inputOption-activeForeground);
    background: var(--vscode-inputOption-activeBackground);
  }

  button[aria-disabled='true'] {
    opacity: 0.4;
    cursor: default;
  }
</style>
