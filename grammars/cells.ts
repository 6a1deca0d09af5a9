// A notebook is read as text in which a line such as `# %% [python]` or `# %% [markdown]` starts each cell.
const MARKER = /^# %% \[([\w+#-]+)\]\s*$/;

export const isNotebook = (path: string) => /\.ipynb$/i.test(path);

export const cellMarker = (kind: string) => `# %% [${kind.toLowerCase().replace(/[^\w+#-]/g, '') || 'code'}]`;

/** A cell's own line that looks like a marker gets one more percent sign. */
export const escapeMarkers = (source: string) => source.replace(/^# %(?=%+ \[[\w+#-]+\]\s*$)/gm, '# %%');
export const unescapeMarkers = (source: string) => source.replace(/^# %%(?=%+ \[[\w+#-]+\]\s*$)/gm, '# %');

/** Each cell's kind, and its lines `[start, end)` below the marker. */
export function cellsIn(lines: readonly string[]): { kind: string; start: number; end: number }[] {
  const markers = lines.flatMap((line, row) => {
    const kind = MARKER.exec(line)?.[1];
    return kind ? { kind, row } : [];
  });
  return markers.map(({ kind, row }, index) => ({
    kind,
    start: row + 1,
    end: markers[index + 1]?.row ?? lines.length,
  }));
}
