<script lang="ts">
  import type { Choices } from '../../src/protocol/panel';
  import type { Match } from '../../src/domain/codebase';
  import type { Place } from '../../src/domain/place';
  import IconButton from '../controls/IconButton.svelte';
  import { lines } from '../format';
  import PlaceLink from './PlaceLink.svelte';
  import Reasons from './Reasons.svelte';

  interface Props {
    label: string;
    files: { path: string; reasons: string[] }[];
    context: Place[];
    /** Without them, a file opens at its best lines in the context. */
    matches?: Match[] | undefined;
    choices: Choices;
    /** Absent when files cannot be pinned or dropped now. */
    onchoose?: (choices: Choices) => unknown;
  }
  let { label, files, context, matches, choices, onchoose }: Props = $props();

  const without = (paths: string[], path: string) => paths.filter((other) => other !== path);
  const rangesOf = (path: string) =>
    context.filter((place) => place.path === path).sort((a, b) => a.start - b.start);

  function togglePin(path: string) {
    const { pinned, dropped } = choices;
    onchoose?.({ pinned: pinned.includes(path) ? without(pinned, path) : [...pinned, path], dropped });
  }

  function drop(path: string) {
    onchoose?.({ pinned: without(choices.pinned, path), dropped: [...choices.dropped, path] });
  }
</script>

<ol aria-label={label}>
  {#each files as { path, reasons } (path)}
    {const ranges = $derived(rangesOf(path))}
    {const match = $derived(matches?.find((found) => found.path === path))}
    {const start = $derived(match?.line ?? context.find((place) => place.path === path)?.start)}
    {const pinned = $derived(choices.pinned.includes(path))}
    <li class="marked">
      <div class="grow">
        <div class="row">
          <PlaceLink place={{ path, start }} label={match ? undefined : path} />
          {#if match?.name}<span class="code">{match.name}</span>{/if}
          {#if ranges.length > 0}
            <span class="row small">
              <span class="muted">lines</span>
              {#each ranges as place (place.start)}<PlaceLink {place} label={lines(place)} />{/each}
            </span>
          {/if}
        </div>
        <Reasons {reasons} />
      </div>
      {#if onchoose}
        <IconButton
          icon={pinned ? 'pinned' : 'pin'}
          label="Pin {path}"
          pressed={pinned}
          onclick={() => togglePin(path)}
        />
        <IconButton icon="close" label="Drop {path}" onclick={() => drop(path)} />
      {/if}
    </li>
  {/each}
</ol>

<style>
  li {
    gap: 2px;
    padding: 6px 0;
  }

  li + li {
    border-top: 1px solid var(--line);
  }
</style>
