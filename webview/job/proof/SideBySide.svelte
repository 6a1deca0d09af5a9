<script lang="ts">
  import type { Row } from '../../../src/domain/proof/side-by-side';
  import Code from '../diff/Code.svelte';
  import { highlight } from '../diff/highlight';

  let { path, rows }: { path: string; rows: Row[] } = $props();

  const SIDES = [
    { side: 'before', title: 'Old', sign: '−', kind: 'removed' },
    { side: 'after', title: 'New', sign: '+', kind: 'added' },
  ] as const;
  const lastNumber = $derived(
    Math.max(...rows.flatMap((row) => [row.before?.number ?? 0, row.after?.number ?? 0])),
  );

  /** Lines were left out above this row. Only unchanged ones are, so both sides have it. */
  const followsGap = (index: number) =>
    (rows[index]?.before?.number ?? 0) > (rows[index - 1]?.before?.number ?? Infinity) + 1;
</script>

<div class="frame">
  <div class="sides" style:--rows={rows.length + 1} style:--digits={String(lastNumber).length}>
    {#each SIDES as { side, title, sign, kind } (side)}
      {const tokens = $derived(
        highlight(
          path,
          rows.map((row) => row[side]?.text ?? ''),
        ),
      )}
      <div class="side {side}" role="group" aria-label="{title} version of {path}">
        <p class="title muted small">{title}</p>
        {#each rows as { [side]: line, changed }, index (index)}
          <div
            class={[
              'line code',
              changed && line && `changed diff-${kind}`,
              { filler: !line, gap: followsGap(index) },
            ]}
          >
            {#if line}
              <span class="number">{line.number}</span>
              <span class="sign">{changed ? sign : ''}</span>
              <Code tokens={tokens[index] ?? []} />
            {/if}
          </div>
        {/each}
      </div>
    {/each}
  </div>
</div>

<style>
  .frame {
    container-type: inline-size;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .title {
    padding: 2px 8px;
    border-bottom: 1px solid var(--line);
  }

  .line {
    display: grid;
    grid-template-columns: calc(var(--digits) * 1ch) 1ch minmax(0, 1fr);
    gap: 6px;
    padding: 0 8px;
    color: var(--vscode-editor-foreground);
    tab-size: 4;
  }

  .number,
  .sign {
    text-align: end;
    user-select: none;
  }

  .line:not(.changed) .number {
    color: var(--muted);
  }

  .gap {
    border-top: 1px dashed var(--line);
  }

  @container (max-width: 519.9px) {
    .filler {
      display: none;
    }

    .after {
      border-top: 1px solid var(--line);
    }
  }

  @container (min-width: 520px) {
    .sides {
      display: grid;
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }

    .side {
      display: grid;
      grid-row: 1 / span var(--rows);
      grid-template-rows: subgrid;
    }

    .after {
      border-inline-start: 1px solid var(--line);
    }

    .filler {
      background: repeating-linear-gradient(
        -45deg,
        var(--vscode-diffEditor-diagonalFill) 0 1px,
        transparent 1px 6px
      );
    }
  }
</style>
