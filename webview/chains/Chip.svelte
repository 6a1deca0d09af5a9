<script lang="ts">
  import type { Step } from '../../src/domain/chain/chain';
  import type { ScreenOf } from '../../src/protocol/panel';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { ROLES } from './roles';

  interface Props {
    step: Step;
    screen: ScreenOf<'chains'>;
    onpick: () => unknown;
    onremove: () => void;
  }
  let { step, screen, onpick, onremove }: Props = $props();

  const model = $derived(step.role === 'verify' ? undefined : (step.model ?? screen.roleModels[step.role]));
  const unlisted = $derived(model !== undefined && screen.listed?.includes(model) === false);
</script>

<li>
  {#if step.role === 'verify'}
    <div class="face">
      <span class="role"><Icon name={ROLES.verify.icon} />{ROLES.verify.name}</span>
      <span class="muted small">Runs the tests</span>
    </div>
  {:else}
    <button
      type="button"
      class="face"
      title="Choose the model of “{step.id}”"
      aria-haspopup="dialog"
      onclick={onpick}
    >
      <span class="role">
        <Icon name={ROLES[step.role].icon} />{ROLES[step.role].name}<Icon name="chevron-down" tone="muted" />
      </span>
      <span class={['small', { muted: !step.model }]}>{model ?? 'The role’s model'}</span>
      {#if unlisted}<span class="role small"><Icon name="warning" tone="warning" />Not listed now</span>{/if}
    </button>
  {/if}
  <IconButton icon="close" label="Remove {step.id}" onclick={onremove} />
</li>

<style>
  li {
    display: flex;
    align-items: flex-start;
    max-width: min(100%, 240px);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--vscode-editorWidget-background);
  }

  .face {
    display: flex;
    flex-direction: column;
    align-self: stretch;
    min-width: 0;
    padding: 3px 4px 4px 8px;
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--vscode-toolbar-hoverBackground);
  }

  .role {
    display: flex;
    align-items: center;
    gap: 4px;
    white-space: nowrap;
  }
</style>
