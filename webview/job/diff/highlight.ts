import { diffWordsWithSpace } from 'diff';
import { common, createLowlight } from 'lowlight';

export interface Line {
  kind: 'added' | 'removed' | 'context';
  text: string;
  number?: number;
}

/** A piece of a line. It is drawn as text, with `scope` as its class. */
export interface Token {
  text: string;
  scope?: string;
  /** In the part of an edited line that differs from its other version. */
  isChanged?: boolean;
}

const lowlight = createLowlight(common);
lowlight.registerAlias({
  xml: ['vue', 'svelte', 'htm', 'csproj'],
  python: ['pyi'],
  ruby: ['gemfile', 'rakefile'],
});
type Tree = ReturnType<typeof lowlight.highlight>;

/** Highlighting runs on the page's thread, and minified code can take it seconds. */
const MAX_CHARACTERS = 20_000;
const MAX_LINE_LENGTH = 1000;

const tokensIn = (nodes: Tree['children'], scope?: string): Token[] =>
  nodes.flatMap((node) => {
    if (node.type === 'text') return { text: node.value, scope };
    return node.type === 'element'
      ? tokensIn(node.children, [node.properties.className].flat().join(' '))
      : [];
  });

/** The tokens of each line, in the language that the file's name implies. */
export function highlight(path: string, lines: string[]): Token[][] {
  const language = path.split(/[./]/).at(-1) ?? '';
  const code = lines.join('\n');
  const isTooLong = code.length > MAX_CHARACTERS || lines.some((line) => line.length > MAX_LINE_LENGTH);
  if (isTooLong || !lowlight.registered(language)) return lines.map((text) => [{ text }]);

  const result = lines.map((): Token[] => []);
  let row = 0;
  for (const { text, scope } of tokensIn(lowlight.highlight(language, code).children)) {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) row++;
      if (piece) result[row]?.push({ text: piece, scope });
    }
  }
  return result;
}

/** Marks what lies between the start and the end that a line shares with its other version. */
function markChanged(tokens: Token[], text: string, other: string): Token[] {
  const parts = diffWordsWithSpace(text, other, { maxEditLength: 40 }) ?? [];
  const [start = '', end = ''] = [parts[0], parts.at(-1)].map((part) =>
    part?.added || part?.removed ? '' : part?.value,
  );
  if (!/\w/.test(start + end)) return tokens;
  let offset = 0;
  return tokens.flatMap((token) => {
    const [from, to] = [start.length, text.length - end.length].map((at) => Math.max(0, at - offset));
    offset += token.text.length;
    return [
      { ...token, text: token.text.slice(0, from) },
      { ...token, text: token.text.slice(from, to), isChanged: true },
      { ...token, text: token.text.slice(Math.max(from ?? 0, to ?? 0)) },
    ].filter((piece) => piece.text);
  });
}

/** Pairs the lines of each edit that removes as many as it adds. */
function editedLines(lines: Line[]): Map<Line, Line> {
  const pairs = new Map<Line, Line>();
  let edit: Line[] = [];
  for (const line of [...lines, undefined]) {
    if (line && line.kind !== 'context') {
      edit.push(line);
      continue;
    }
    const removed = edit.filter(({ kind }) => kind === 'removed');
    for (const [index, old] of removed.length * 2 === edit.length ? removed.entries() : []) {
      const added = edit[removed.length + index];
      if (added) pairs.set(old, added).set(added, old);
    }
    edit = [];
  }
  return pairs;
}

/**
 * The old and the new text are highlighted apart, so a string that one leaves open does not colour the other.
 * `openDelimiter` opened the string or comment in which the lines begin.
 */
export function highlightDiff(
  path: string,
  lines: Line[],
  openDelimiter = '',
): (Line & { tokens: Token[] })[] {
  const tokens = new Map(
    (['added', 'removed'] as const).flatMap((leftOut) => {
      const side = lines.filter(({ kind }) => kind !== leftOut);
      const [, ...highlighted] = highlight(path, [openDelimiter, ...side.map(({ text }) => text)]);
      return side.map((line, index) => [line, highlighted[index]] as const);
    }),
  );
  const pairs = editedLines(lines);
  return lines.map((line) => {
    const [own = [], other] = [tokens.get(line), pairs.get(line)];
    return { ...line, tokens: other ? markChanged(own, line.text, other.text) : own };
  });
}
