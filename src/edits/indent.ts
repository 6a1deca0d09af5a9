import { isBlank } from '../domain/hunks/hunk';

export const indentOf = (line: string) => line.slice(0, line.length - line.trimStart().length);

/** One level of indentation, as these lines mostly write it. */
export function indentUnit(lines: readonly string[]): string | undefined {
  const votes = new Map<string, number>();
  let above: string | undefined;
  for (const line of lines) {
    if (isBlank(line) || line.trimStart().startsWith('*')) continue;
    const [indent, outer] = [indentOf(line), indentOf(above ?? line)];
    if (indent.length > outer.length && indent.startsWith(outer)) {
      const step = indent.slice(outer.length);
      // A continued line may be aligned with anything; the first line of a block is one level in.
      votes.set(step, (votes.get(step) ?? 0) + (/[{:]$/.test(above?.trimEnd() ?? '') ? 3 : 1));
    }
    above = line;
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** An indentation, and the size of the levels below it. */
export interface Margin {
  indent: string;
  unit: string;
}

/** Moves a line from the model's margin to the file's, keeping its depth relative to it. */
export function shiftLine(line: string, from: Margin, to: Margin): string {
  if (isBlank(line)) return '';
  const depth = indentOf(line).length - from.indent.length;
  const levels = Math.trunc(Math.abs(depth) / from.unit.length);
  const rest = Math.abs(depth) % from.unit.length;
  const indent =
    depth >= 0
      ? to.indent + to.unit.repeat(levels) + ' '.repeat(rest)
      : to.indent.slice(0, Math.max(0, to.indent.length - levels * to.unit.length - rest));
  return indent + line.trimStart();
}

/** Indents a definition at `indent` as the file would. `old` is the text that it replaces, if any. */
export function reindent(lines: string[], indent: string, old: string[], file: string[]): string[] {
  const known = new Set(old);
  const unit = indentUnit(old) ?? indentUnit(file) ?? indentUnit(lines) ?? '    ';
  const from = indentOf(lines[0] ?? '');
  const shift = (margin: Margin) => {
    if (margin.indent === indent && margin.unit === unit) return lines;
    let inString = false;
    return lines.map((line) => {
      // Inside a string of several lines, indentation is content.
      const keep = inString && (known.has(line) || !line.startsWith(margin.indent));
      if (line.split(/`|"""|'''/).length % 2 === 0) inString = !inString;
      return keep ? line : shiftLine(line, margin, { indent, unit });
    });
  };
  const readings = [
    shift({ indent: from, unit: indentUnit(lines) ?? unit }),
    shift({ indent: from, unit }),
    // A reply that was started for the model often lacks only its first indentation.
    lines.map((line, index) => (index === 0 ? indent + line.trimStart() : line)),
  ];
  const shared = (reading: string[]) => reading.filter((line) => !isBlank(line) && known.has(line)).length;
  return readings.reduce((best, reading) => (shared(reading) > shared(best) ? reading : best));
}
