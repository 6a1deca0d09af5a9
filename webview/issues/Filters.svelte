<script lang="ts">
  import { untrack } from 'svelte';
  import type { IssueQuery } from '../../src/domain/issues/list';
  import type { ScreenOf } from '../../src/protocol/panel';
  import Button from '../controls/Button.svelte';
  import Checkbox from '../controls/Checkbox.svelte';
  import Icon from '../controls/Icon.svelte';
  import Select from '../controls/Select.svelte';
  import TextField from '../controls/TextField.svelte';

  interface Props {
    screen: ScreenOf<'issues'>;
    ask: (changes: Partial<IssueQuery>) => unknown;
  }
  let { screen, ask }: Props = $props();

  const TYPING_MILLISECONDS = 200;
  const FIRST_LABELS = 20;

  const { query } = $derived(screen);
  let showsAll = $state(false);
  const labels = $derived([
    ...new Set([...screen.labels.slice(0, showsAll ? undefined : FIRST_LABELS), ...query.labels]),
  ]);
  let text = $state(untrack(() => query.text));

  $effect(() => {
    const typed = text.slice(0, 256);
    const timer = setTimeout(() => typed !== query.text && ask({ text: typed }), TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  });

  const toggle = (label: string) =>
    ask({
      labels: query.labels.includes(label)
        ? query.labels.filter((one) => one !== label)
        : [...query.labels, label],
    });
</script>

<div class="row fields">
  <div class="grow search">
    <TextField label="Search" placeholder="Words, a label or #number" focused bind:value={text} />
  </div>
  <Select
    label="Status"
    options={['open', 'closed', 'all'] as const}
    bind:value={() => query.status, (status) => status !== query.status && ask({ status })}
  />
  {#if screen.hasAccount || query.mine}
    <Checkbox label="Mine" checked={query.mine} onchange={(mine) => ask({ mine })} />
  {/if}
</div>
{#if labels.length > 0}
  <div class="row" role="group" aria-label="Labels">
    {#each labels as label (label)}
      {const isOn = $derived(query.labels.includes(label))}
      <button type="button" class="marked small" aria-pressed={isOn} onclick={() => toggle(label)}>
        <Icon name={isOn ? 'check' : 'tag'} />{label}
      </button>
    {/each}
    {#if screen.labels.length > FIRST_LABELS}
      <Button link onclick={() => (showsAll = !showsAll)}>
        {showsAll ? 'Show Fewer' : `Show All ${screen.labels.length}`} Labels
      </Button>
    {/if}
  </div>
{/if}

<style>
  .fields {
    align-items: end;
  }

  .search {
    flex-basis: 160px;
  }

  button {
    padding: 0 8px 0 6px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    line-height: 20px;
  }

  button:hover {
    background: var(--vscode-toolbar-hoverBackground);
  }

  button[aria-pressed='true'] {
    border-color: var(--vscode-inputOption-activeBorder);
    color: var(--vscode-inputOption-activeForeground);
    background: var(--vscode-inputOption-activeBackground);
  }
</style>
