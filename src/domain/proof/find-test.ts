/** Lines of a file, counted from 1, both ends included. */
export interface LineRange {
  start: number;
  end: number;
}

const LONGEST_LINE = 400;
const TITLE = /(['"`])((?:\\.|(?!\1)[^\\])+)\1/;
const DECLARED = /\b(?:def|func|fn|fun|function|void|Task|TEST\w*\(\w+,)\s*(?:\([^)]*\)\s*)?(\w+)/;
const OPENS_TEST = /^\s*(?:[\w.]*(?:it|test|specify|scenario|fun)\b|[\])]|['"`])/i;
const PLACEHOLDER = /%[a-z#]|[$#]\{[^}]*\}|\$\w+/;
const ANNOTATION = /^\s*(@|#\[|\[[A-Z])/;
const CLOSING = /^\s*([)\]}`]|end\b)/;

const LONG_QUOTE = /"""|'''|(?<!\\)`/g;

/** Whether a line opens or closes a string of several lines, whose indentation says nothing. */
const togglesString = (line: string) => (line.match(LONG_QUOTE)?.length ?? 0) % 2 === 1;
const indentOf = (line: string) => line.search(/\S/);

/** How well a line declares the test `name`; 0 if it does not. Runners put the names of suites first. */
function scoreOf(line: string, name: string, words: string[]): number {
  if (line.length > LONGEST_LINE) return 0;
  const declared = DECLARED.exec(line)?.[1];
  if (declared && words.includes(declared)) return words.lastIndexOf(declared) + 1;
  const title = OPENS_TEST.test(line) ? TITLE.exec(line)?.[2]?.replace(/\\(.)/g, '$1') : undefined;
  const pieces = title && name.endsWith(title) ? [title] : (title?.split(PLACEHOLDER) ?? []);
  const { length } = pieces.join('');
  const fits = pieces.every((piece) => name.includes(piece)) && name.endsWith(pieces.at(-1) ?? '');
  const isWordEnd = pieces.length === 1 && /\w$/.test(name.slice(0, -length));
  return fits && !isWordEnd && length > 0 ? words.length + length : 0;
}

/** The block that the line at `index` opens, with its annotations. It goes by indentation, so it suits any language. */
function blockAt(lines: readonly string[], index: number): LineRange {
  const at = (row: number) => lines[row] ?? '';
  let start = index;
  if (
    /^\s*['"`]/.test(at(start)) &&
    at(start - 1)
      .trimEnd()
      .endsWith('(')
  )
    start--;
  const indent = indentOf(at(start));
  const isInside = (row: number) => indentOf(at(row)) > indent;
  const closes = (row: number) => indentOf(at(row)) === indent && CLOSING.test(at(row));
  // A table of cases may stand before the title.
  if (closes(start))
    do start--;
    while (isInside(start));
  for (let row = start - 1, quoted = false; row >= 0; row--) {
    const wasQuoted = quoted;
    if (togglesString(at(row))) quoted = !quoted;
    if (quoted || isInside(row) || closes(row)) continue;
    if (ANNOTATION.test(at(row))) start = row;
    else if (!wasQuoted) break;
  }

  let end = index;
  for (let row = index + 1, quoted = togglesString(at(index)); row < lines.length; row++) {
    const text = at(row).trim();
    if (!text) continue;
    if (!quoted && !isInside(row) && !closes(row) && text !== '{') break;
    end = row;
    const isLast = !quoted && closes(row) && !/[{(:[`]$/.test(text);
    if (isLast) break;
    if (togglesString(text)) quoted = !quoted;
  }
  return { start: Math.max(0, start) + 1, end: end + 1 };
}

/** Whether the class or suite around a line is part of the test's name. */
function isInNamedSuite(lines: readonly string[], index: number, name: string): boolean {
  const indent = indentOf(lines[index] ?? '');
  const outer =
    lines.slice(0, index).findLast((line) => /^\s*\w/.test(line) && indentOf(line) < indent) ?? '';
  const className = /\b(?:class|mod) (\w+)/.exec(outer)?.[1];
  const title = TITLE.exec(outer)?.[2];
  return className ? name.split(/\W+/).includes(className) : title !== undefined && name.includes(title);
}

/** Where the test that a runner calls `name` is written. Suites may share a title, so there can be several places. */
export function findTest(lines: readonly string[], name: string): LineRange[] {
  const words = name.replace(/\[.*\]$/s, '').match(/\w+/g) ?? [];
  const scores = lines.map((line) => scoreOf(line, name, words));
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  const rows = scores.flatMap((score, index) => (score === best ? index : []));
  const inSuite = rows.filter((index) => isInNamedSuite(lines, index, name));
  return (inSuite.length > 0 ? inSuite : rows).map((index) => blockAt(lines, index));
}
