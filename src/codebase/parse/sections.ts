import type { Chunk } from '../reader';
import { isBlank, slices } from './slices';

const LONGEST_HEADING = 120;
const MARKDOWN = /\.(?:md|mdx|markdown|qmd|rmd)$/i;
const TABLES = /\.(?:toml|ini|cfg)$/i;

/** Cuts a file that has no grammar at its headings, and long sections at blank lines. */
export function sections(path: string, lines: string[]): Chunk[] {
  const starts = [{ line: 1, name: '' }, ...headings(path, lines)];
  return starts.flatMap(({ line, name }, index) =>
    slices(lines, line, (starts[index + 1]?.line ?? lines.length + 1) - 1).map((piece) => ({
      ...piece,
      kind: 'section' as const,
      name,
      qualifiedName: name,
      signature: '',
      doc: '',
      wholeStart: piece.start,
      wholeEnd: piece.end,
    })),
  );
}

function headings(path: string, lines: string[]): { line: number; name: string }[] {
  const marked = MARKDOWN.test(path) ? /^#{1,6} (.*)/ : TABLES.test(path) ? /^\[+([^\]]+)/ : undefined;
  const found = [];
  let fenced = false;
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('```')) fenced = !fenced;
    if (fenced) continue;
    const underlined = /^\w/.test(line) && /^(?:={3,}|-{3,}|~{3,})\s*$/.test(lines[index + 1] ?? '');
    const name = underlined && isBlank(lines[index - 1]) ? line : marked?.exec(line)?.[1];
    if (name) found.push({ line: index + 1, name: name.trim().slice(0, LONGEST_HEADING) });
  }
  return found;
}
