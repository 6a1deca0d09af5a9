<script lang="ts" module>
  export interface Action {
    label: string;
    run: () => unknown;
    disabled?: boolean;
  }
  /** Items between two separators. Those that do not apply now are `false` or `undefined`. */
  export type MenuGroup = (Action | false | undefined)[];
</script>

<script lang="ts">
  import Icon from './Icon.svelte';

  interface Props {
    label: string;
    groups: MenuGroup[];
    /** Its button shows an ellipsis, not the label. */
    compact?: boolean;
  }
  let { label, groups, compact = false }: Props = $props();

  const id = $props.id();
  const shown = $derived(
    groups
      .map((group) => group.flatMap((item) => (item && !item.disabled ? [item] : [])))
      .filter((group) => group.length > 0),
  );
  let button = $state<HTMLElement>();
  let menu = $state<HTMLElement>();
  let isOpen = $state(false);

  const items = () => [...(menu?.querySelectorAll('button') ?? [])];
  export const focus = () => button?.focus();

  function open(event: Event, index: 0 | -1) {
    event.preventDefault();
    menu?.showPopover();
    items().at(index)?.focus();
  }

  function close() {
    menu?.hidePopover();
    focus();
  }

  function onMenuKey(event: KeyboardEvent) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || key === 'Enter' || key === ' ') return;
    if (key === 'Tab' || key === 'Escape') return close();
    const all = items();
    const at = all.findIndex((item) => item === document.activeElement);
    const after = [...all.slice(at + 1), ...all.slice(0, Math.max(0, at))];
    const target =
      { ArrowDown: after[0], ArrowUp: after.at(-1), Home: all[0], End: all.at(-1) }[key] ??
      after.find((item) => item.innerText.toLowerCase().startsWith(key.toLowerCase()));
    event.preventDefault();
    target?.focus();
  }
</script>

<!-- A click outside the panel never reaches the page. -->
<svelte:window onblur={() => menu?.hidePopover()} />

{#if shown.length > 0}
  <button
    type="button"
    class={['opener', { compact }]}
    title={compact ? label : undefined}
    aria-label={label}
    aria-haspopup="menu"
    aria-expanded={isOpen}
    popovertarget={id}
    style:anchor-name="--{id}"
    bind:this={button}
    onclick={(event) => isOpen || open(event, 0)}
    onkeydown={(event) => /^Arrow(Down|Up)$/.test(event.key) && open(event, event.key === 'ArrowUp' ? -1 : 0)}
  >
    {#if !compact}{label}{/if}
    <Icon name={compact ? 'ellipsis' : 'chevron-down'} />
  </button>
  <div
    {id}
    popover="auto"
    role="menu"
    tabindex="-1"
    aria-label={label}
    style:position-anchor="--{id}"
    bind:this={menu}
    onbeforetoggle={({ newState }) => (isOpen = newState === 'open')}
    onkeydown={onMenuKey}
  >
    {#each shown as group, index (index)}
      {#if index > 0}<hr />{/if}
      {#each group as item (item.label)}
        <button
          type="button"
          role="menuitem"
          tabindex="-1"
          onpointermove={({ currentTarget }) => currentTarget.focus()}
          onclick={() => (close(), item.run())}
        >
          {item.label}
        </button>
      {/each}
    {/each}
  </div>
{/if}

<style>
  .opener {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    min-height: 26px;
    padding: 0 6px 0 10px;
    border: 1px solid var(--vscode-contrastBorder, transparent);
    border-radius: var(--radius);
  }

  .compact {
    min-height: 24px;
    padding: 0 3px;
    color: var(--vscode-icon-foreground);
  }

  .opener:is(:hover, [aria-expanded='true']) {
    background: var(--vscode-toolbar-hoverBackground);
  }

  [role='menu'] {
    width: max-content;
    min-width: 160px;
    max-width: calc(100vw - 16px);
    max-height: calc(100vh - 16px);
    margin: 2px 0;
    padding: 4px;
    border: 1px solid var(--vscode-menu-border, var(--line));
    border-radius: 5px;
    color: var(--vscode-menu-foreground);
    background: var(--vscode-menu-background);
    box-shadow: 0 2px 8px var(--vscode-widget-shadow);
    position-area: bottom span-right;
    position-try-fallbacks:
      flip-inline,
      bottom,
      flip-block,
      flip-block flip-inline,
      top;
  }

  [role='menuitem'] {
    display: block;
    width: 100%;
    padding: 2px 22px;
    border-radius: var(--radius);
  }

  [role='menuitem']:focus {
    outline: 1px solid var(--vscode-menu-selectionBorder, transparent);
    outline-offset: -1px;
    color: var(--vscode-menu-selectionForeground);
    background: var(--vscode-menu-selectionBackground);
  }

  hr {
    margin: 4px -4px;
    border: 0;
    border-top: 1px solid var(--vscode-menu-separatorBackground);
  }
</style>
