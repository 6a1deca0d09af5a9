export type DiffLine =
  | { kind: 'file' | 'gap'; text: string }
  /** `number` counts in the old text for a removed line, else in the new. */
  | { kind: 'added' | 'removed' | 'context'; text: string; number: number };

const RANGE = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const HEADER = /^diff --git "?a\/(.*?)"? "?b\/(.*?)"?$/;

/** Reads a patch of git's for showing. It may have been cut short, which a strict parser would refuse. */
export function diffLines(patch: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let at: { before: number; after: number } | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const [header, range, text] = [HEADER.exec(line), RANGE.exec(line), line.slice(1)];
    if (header) {
      const [, from = '', to = ''] = header;
      lines.push({ kind: 'file', text: from === to ? to : `${from} → ${to}` });
      at = undefined;
    } else if (range) {
      if (at) lines.push({ kind: 'gap', text: '' });
      at = { before: Number(range[1]), after: Number(range[2]) };
    } else if (!at) continue;
    else if (line.startsWith('+')) lines.push({ kind: 'added', text, number: at.after++ });
    else if (line.startsWith('-')) lines.push({ kind: 'removed', text, number: at.before++ });
    else if (line.startsWith(' ')) {
      lines.push({ kind: 'context', text, number: at.after++ });
      at.before++;
    }
  }
  return lines;
}
