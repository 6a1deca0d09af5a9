<script lang="ts">
  interface Props {
    label: string;
    checked: boolean;
    onchange: (checked: boolean) => void;
  }
  let { label, checked, onchange }: Props = $props();

  function changed(event: { currentTarget: { checked: boolean } }) {
    // The element also reports the values that it is given.
    if (event.currentTarget.checked !== checked) onchange(event.currentTarget.checked);
  }
</script>

<vscode-checkbox {checked} onchange={changed}>{label}</vscode-checkbox>

<style>
  vscode-checkbox {
    margin: 2px 0;
  }

  vscode-checkbox::part(control) {
    flex: none;
  }
</style>
