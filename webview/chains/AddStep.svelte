<script lang="ts">
  import { StepRole, type Step } from '../../src/domain/chain/chain';
  import { canAdd } from '../../src/domain/chain/edits';
  import { focusSoon } from '../controls/focus';
  import Icon from '../controls/Icon.svelte';
  import { ROLES } from './roles';

  /** It is closed with no role when the user backs out. */
  let { steps, onclose }: { steps: Step[]; onclose: (role?: StepRole) => void } = $props();
</script>

<fieldset>
  <legend class="muted small">Which role does the new step have?</legend>
  {#each StepRole.options.filter((role) => canAdd(steps, role)) as role, index (role)}
    <button
      type="button"
      class="marked"
      onclick={() => onclose(role)}
      onkeydown={({ key }) => key === 'Escape' && onclose()}
      {@attach index === 0 && focusSoon}
    >
      <Icon name={ROLES[role].icon} />
      <span>{ROLES[role].name} <span class="muted purpose">{ROLES[role].purpose}</span></span>
    </button>
  {/each}
</fieldset>

<style>
  legend {
    padding: 0 0 4px;
  }

  button {
    width: 100%;
    padding: 3px 8px;
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--vscode-list-hoverBackground);
  }

  .purpose {
    margin-inline-start: 6px;
  }
</style>
