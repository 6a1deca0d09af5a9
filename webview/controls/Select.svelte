<script lang="ts" generics="Value extends string">
  import { capitalised } from '../format';

  interface Props {
    label: string;
    value: Value;
    options: readonly Value[];
  }
  let { label, value = $bindable(), options }: Props = $props();
</script>

<vscode-dropdown
  aria-label={label}
  current-value={value}
  onchange={(event: { currentTarget: { value: Value } }) => (value = event.currentTarget.value)}
>
  {#each options as option (option)}
    <vscode-option value={option} selected={option === value}>{capitalised(option)}</vscode-option>
  {/each}
</vscode-dropdown>

<style>
  vscode-dropdown {
    min-width: 92px;
    border-radius: var(--radius);
  }

  vscode-dropdown::part(control) {
    border-radius: var(--radius);
  }
</style>
