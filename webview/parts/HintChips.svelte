<script lang="ts">
  import type { Hint } from '../../src/domain/issues/issue';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { location } from '../format';
  import { send } from '../host.svelte';

  let { hints, onremove }: { hints: Hint[]; onremove?: (index: number) => void } = $props();

  const ICONS: Record<Hint['kind'], string> = { file: 'file', selection: 'selection', diagnostic: 'warning' };
  const describe = (hint: Hint) => [location(hint), hint.text].filter(Boolean).join(' ');
</script>

<ul class="row" aria-label="Hints">
  {#each hints as hint, index (index)}
    <li class="small">
      <Icon name={ICONS[hint.kind]} />
      <button type="button" title={describe(hint)} onclick={() => send('open', hint)}>
        {describe(hint)}
      </button>
      {#if onremove}
        <IconButton
          icon="close"
          label="Remove {hint.kind} {location(hint)}"
          onclick={() => onremove(index)}
        />
      {/if}
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    align-items: center;
    max-width: min(100%, 380px);
    min-height: 26px;
    padding-inline-start: 6px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  button {
    padding: 3px 6px 3px 4px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
