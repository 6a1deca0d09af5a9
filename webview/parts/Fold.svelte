<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import Icon, { type Mark } from '../controls/Icon.svelte';

  interface Props {
    title: string;
    /** A one-line summary, shown while it is collapsed. */
    gist?: string;
    /** Before the title, and after the gist. */
    icon?: Mark & { label?: string };
    mark?: Mark;
    startsOpen?: boolean;
    /** Drawn only while unfolded. */
    children: Snippet;
  }
  let { title, gist = '', icon, mark, startsOpen = false, children }: Props = $props();
  let open = $state(untrack(() => startsOpen));
</script>

<details bind:open>
  <summary>
    <Icon name={open ? 'chevron-down' : 'chevron-right'} />
    {#if icon}<Icon name={icon.name} tone={icon.tone} />{/if}
    {#if icon?.label}<span class="unseen">{icon.label}:</span>{/if}
    <span class="title">{title}</span>
    <span class="gist muted grow">{open ? '' : gist}</span>
    {#if mark}<Icon {...mark} />{/if}
  </summary>
  {#if open}
    <div class="content stack">{@render children()}</div>
  {/if}
</details>

<style>
  summary {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 26px;
    padding-inline-end: 4px;
    border-radius: var(--radius);
    white-space: nowrap;
    cursor: pointer;
  }

  summary:hover {
    background: var(--vscode-list-hoverBackground);
  }

  .title {
    overflow: hidden;
    text-overflow: ellipsis;
    margin-inline-end: 4px;
  }

  .gist {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .content {
    margin-inline-start: 7px;
    padding: 4px 0 12px 12px;
    border-inline-start: 1px solid var(--line);
  }
</style>
