<script lang="ts">
  import { SOURCE_ICONS, type ModelChoice } from '../../src/domain/catalog';
  import Icon from '../controls/Icon.svelte';

  interface Props {
    choices: ModelChoice[];
    disabled: boolean;
    onchoose: (id: string) => unknown;
  }
  let { choices, disabled, onchoose }: Props = $props();
</script>

<section class="stack tight" aria-labelledby="model-choices">
  <h2 id="model-choices">Fix it with</h2>
  <p class="muted">Fixwright has no model yet. The one that you choose is kept for later fixes.</p>
  {#if choices.length === 0}
    <p class="marked muted" role="status"><Icon name="loading" />Looking for the models that you have…</p>
  {:else}
    <ul>
      {#each choices as { id, source, label, description, detail } (id)}
        <li>
          <button type="button" class="marked" {disabled} onclick={() => onchoose(id)}>
            <Icon name={SOURCE_ICONS[source]} />
            <span class="grow">
              <span class="name">{label}</span>
              <span class="muted">{description}</span>
              <span class="detail muted small">{detail}</span>
            </span>
          </button>
        </li>
      {/each}
    </ul>
  {/if}
</section>

<style>
  ul {
    margin-top: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  button {
    width: 100%;
    padding: 6px 10px;
    gap: 8px;
  }

  button:enabled:hover {
    background: var(--vscode-list-hoverBackground);
  }

  button:focus-visible {
    outline-offset: -1px;
  }

  button:disabled {
    cursor: default;
  }

  .name {
    margin-inline-end: 4px;
    font-weight: 600;
  }

  button:enabled .name {
    color: var(--accent);
  }

  .detail {
    display: block;
  }
</style>
