<script lang="ts">
  import { focusSoon } from './focus';

  interface Props {
    label: string;
    value: string;
    placeholder?: string;
    focused?: boolean;
  }
  let { label, value = $bindable(), placeholder = '', focused }: Props = $props();
</script>

<vscode-text-field
  {value}
  {placeholder}
  oninput={(event: { currentTarget: { value: string } }) => (value = event.currentTarget.value)}
  {@attach focused && focusSoon}
>
  {label}
</vscode-text-field>

<style>
  vscode-text-field {
    display: block;
    min-width: 0;
  }

  vscode-text-field::part(label) {
    margin-bottom: 4px;
  }

  vscode-text-field::part(root) {
    min-width: 0;
    border-radius: var(--radius);
  }

  vscode-text-field::part(control) {
    width: 100%;
  }

  vscode-text-field::part(control)::placeholder {
    color: var(--vscode-input-placeholderForeground);
  }
</style>
