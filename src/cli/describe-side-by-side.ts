import type { Row } from '../domain/proof/side-by-side';

/** For a log or a pipe, which has no width of its own. */
const USUAL_WIDTH = 160;
const DIVIDER = ' | ';

/** One side's heading and lines. It is empty where only the other side has a line. */
function columnOf(rows: Row[], side: 'before' | 'after'): string[] {
  const sign = side === 'before' ? '-' : '+';
  const cells = rows.map(({ [side]: line, changed }) =>
    line ? `${String(line.number).padStart(4)} ${changed ? sign : ' '} ${line.text}` : '',
  );
  return [side === 'before' ? 'Old' : 'New', ...cells.map((cell) => cell.replaceAll('\t', '    ').trimEnd())];
}

/** Old beside new, or old above new where a line would otherwise be cut. */
export function describeSideBySide(rows: Row[], width = process.stderr.columns || USUAL_WIDTH): string[] {
  if (rows.length === 0) return [];
  const [before, after] = [columnOf(rows, 'before'), columnOf(rows, 'after')];
  const widest = (cells: string[]) => Math.max(...cells.map(({ length }) => length));
  const left = widest(before);
  if (left + DIVIDER.length + widest(after) >= width) return [...before, ...after].filter(Boolean);
  return before.map((cell, index) => `${cell.padEnd(left)}${DIVIDER}${after[index] ?? ''}`.trimEnd());
}
