import type { Definition } from '../domain/codebase';
import { isBlank } from '../domain/hunks/hunk';
import type { FileDraft } from './draft';
import { indentOf, indentUnit, reindent } from './indent';
import { sameNamed, type Pair } from './pairing';
import { EditError, USE_SEARCH } from './edit-error';
import { commentStart, contains, type Snippet } from './snippet';

interface Splice {
  start: number;
  end: number;
  lines: string[];
  name: string;
}

const DECORATOR = /^\s*(@|#\[|\[[A-Z])/;

/** Models often leave out what surrounds a function. Losing it would still parse, and break the callers. */
function keepSurroundings(lines: string[], old: string[], name: string): string[] {
  const signatureRow = (texts: string[]) =>
    Math.max(
      0,
      texts.findIndex((line) => !DECORATOR.test(line) && line.includes(name)),
    );
  const [row, oldRow] = [signatureRow(lines), signatureRow(old)];
  const exported = /^\s*(export (default )?)/.exec(old[oldRow] ?? '')?.[1];
  const kept = lines.map((line, index) => {
    const lacksExport = index === row && exported && !/^\s*export /.test(line);
    const text = lacksExport ? indentOf(line) + exported + line.trimStart() : line;
    return index === lines.length - 1 && text.endsWith('}') && old.at(-1)?.endsWith('},') ? `${text},` : text;
  });
  return row === 0 && !DECORATOR.test(lines[0] ?? '') ? [...old.slice(0, oldRow), ...kept] : kept;
}

/** Only documentation is taken from above a rewritten function; other comments there are chatter. */
function docStart({ lines }: Snippet, { start, name }: Definition): number {
  const top = commentStart(lines, start);
  const opens = (line: string) => /^\s*(\/\*\*|\/\/\/)/.test(line) || line.startsWith(`// ${name} `);
  const comment = lines.slice(top, start);
  const index = comment.some((line) => line.includes('/**'))
    ? comment.findLastIndex(opens)
    : comment.findIndex(opens);
  return index < 0 ? start : top + index;
}

function rewriteOf(
  written: Definition,
  target: Definition,
  block: Snippet,
  file: Snippet,
  path: string,
): Splice {
  const sharesLine = file.definitions.some(
    (other) =>
      other !== target &&
      other.start < target.end &&
      target.start < other.end &&
      !contains(target, other) &&
      (!contains(other, target) || other.start === target.start),
  );
  if (sharesLine) throw new EditError(`${target.name} shares a line of ${path} with other code.`, USE_SEARCH);
  const old = file.lines.slice(target.start, target.end);
  const indent = indentOf(old[0] ?? '');
  const body = reindent(block.lines.slice(written.start, written.end), indent, old, file.lines);
  const doc = block.lines.slice(docStart(block, written), written.start);
  const margin = indentOf(doc[0] ?? '').length;
  return {
    start: doc.length > 0 ? docStart(file, target) : target.start,
    end: target.end,
    lines: [...doc.map((line) => indent + line.slice(margin)), ...keepSurroundings(body, old, target.name)],
    name: target.name,
  };
}

const parentOf = ({ definitions }: Snippet, inner: Definition) =>
  definitions.findLast((outer) => contains(outer, inner));

/** A new definition goes beside its neighbour in the reply, else after the last of its class or of the file. */
function insertionOf(pair: Pair, pairs: Pair[], block: Snippet, file: Snippet, path: string): Splice {
  const { written } = pair;
  const text = block.lines.slice(commentStart(block.lines, written.start), written.end);
  const parent = parentOf(block, written);
  const siblings = pairs.filter((other) => parentOf(block, other.written) === parent);
  const index = siblings.indexOf(pair);
  const home = parent && sameNamed(parent, file).at(-1);
  // A free function beside a method without its class must not become a method.
  const isFree =
    !parent &&
    /^(export |async )*(function|const|let|class)\b|^def \w+\((?!self|cls)/.test(
      block.lines[written.start] ?? '',
    );
  const lift = (target: Definition | undefined) =>
    target && isFree ? (file.definitions.find((outer) => contains(outer, target)) ?? target) : target;
  const above = lift(siblings.slice(0, index).findLast(({ target }) => target)?.target);
  const below = above ? undefined : lift(siblings.slice(index).find(({ target }) => target)?.target);
  const neighbour = above ?? below ?? file.definitions.findLast((other) => parentOf(file, other) === home);
  if (!neighbour && home)
    throw new EditError(`There is no clear place for ${written.name} in ${path}.`, USE_SEARCH);

  const indent = indentOf(file.lines[neighbour?.start ?? -1] ?? '');
  const lines = reindent(text, indent, [], file.lines);
  const wide = /\.pyi?$/.test(path) && indent === '' && indentUnit(text) !== undefined;
  const gap = file.lines.every(isBlank) ? [] : wide ? ['', ''] : [''];
  const at = below ? commentStart(file.lines, below.start) : (neighbour?.end ?? file.lines.length);
  return { start: at, end: at, lines: below ? [...lines, ...gap] : [...gap, ...lines], name: written.name };
}

/** Rewrites or adds each paired definition. `file` is the outline of the draft as it is now. */
export function applyDefinitions(draft: FileDraft, pairs: Pair[], block: Snippet, file: Snippet) {
  const splices = pairs.map((pair) =>
    pair.target
      ? rewriteOf(pair.written, pair.target, block, file, draft.path)
      : insertionOf(pair, pairs, block, file, draft.path),
  );
  // From the bottom up, so that no splice moves the lines of one still to come.
  let limit = Infinity;
  for (const { start, end, lines, name } of splices
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .reverse()) {
    if (end > limit)
      throw new EditError(`Two edits to ${name} in ${draft.path} overlap.`, 'Write each function once.');
    draft.rewrite(start, end, lines, `${name} in ${draft.path}`);
    limit = start;
  }
}
