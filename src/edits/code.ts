import type { Definition } from '../domain/codebase';
import { isBlank } from '../domain/hunk';
import type { EditFormat } from '../domain/model';
import { elided, elisionSigns } from './damage';
import type { Draft } from './draft';
import { landDefinitions } from './functions';
import { addImports, importsOf } from './imports';
import { sameLine } from './mask';
import { type Pair, pairDefinitions } from './pairing';
import { quote, Refusal, USE_SEARCH } from './refusal';
import { isComment, looseRows, outlineLines, readSnippet, type Snippet } from './snippet';
import type { Outliner } from './syntax';

export interface CodeBlock {
  lines: string[];
  /** The reply names the file. Otherwise the block may be a mere example. */
  named: boolean;
  format: EditFormat;
  /** The definitions that earlier blocks of the reply changed. This block adds its own. */
  rewritten: Set<string>;
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
const filled = (lines: string[]) => lines.filter((line) => !isBlank(line));
const functionsOf = ({ definitions }: Snippet) => definitions.filter(({ kind }) => kind === 'function');
const declaredBy = (line: string) => /^[\w\s#$<>,[\]]{0,80}?([\w$]+)\s*(:[^=]{1,80})?=(?!=)/.exec(line)?.[1];
const EXPORT = /^(export\b|module\.exports|exports\.|__all__)/;
const EXAMPLE = /^(main$|test|example|demo)/i;

function rewriteFile(draft: Draft, lines: string[]) {
  const old = draft.lines;
  // Blank lines at the end of a block are the fence's, not an edit.
  const end = (texts: string[]) => texts.findLastIndex((line) => !isBlank(line)) + 1;
  draft.rewrite(0, end(old), lines.slice(0, end(lines)), draft.path);
}

/** A rewrite that has under half of a file's lines is more likely a part of it. */
const isMostOf = (part: number, whole: number) => part * 2 >= whole;

function isWholeFile(block: Snippet, file: Snippet, format: EditFormat): boolean {
  const [written, present] = [functionsOf(block), functionsOf(file)];
  const keepsFunctions =
    format === 'whole-file'
      ? written.length * 2 > present.length || present.length === 0
      : present.every(({ qualifiedName }) => written.some((other) => other.qualifiedName === qualifiedName));
  return keepsFunctions && isMostOf(looseRows(block, written).length, looseRows(file, present).length);
}

/** The pairs that are the edit, without the examples that follow it and what an earlier block settled. */
function withoutExamples(
  pairs: Pair[],
  block: Snippet,
  draft: Draft,
  { named, rewritten }: CodeBlock,
): Pair[] {
  const textOf = ({ start, end }: Definition) => block.lines.slice(start, end).join('\n');
  const rewrites = pairs.filter(
    ({ written, target }) =>
      target &&
      (written.kind !== 'other' ||
        named ||
        pairs.length === 1 ||
        pairs.some((other) => other.written.start > written.start)),
  );
  const used = new Set(
    wordsOf([draft.text ?? '', ...rewrites.map(({ written }) => textOf(written))].join('\n')),
  );
  const lastRewrite = rewrites.at(-1)?.written.start ?? -1;
  return pairs.filter((pair) => {
    const { written, target } = pair;
    if (target) return rewrites.includes(pair) && !rewritten.has(keyOf(draft, target));
    if (written.start < lastRewrite || (used.has(written.name) && written.kind !== 'other')) return true;
    if (written.kind === 'other')
      return (
        named || pairs.some((other) => other.written.start > written.start && other.written.kind !== 'other')
      );
    if (EXAMPLE.test(written.name) && !/test|spec/i.test(draft.path)) return named && rewrites.length === 0;
    return named || rewritten.size === 0;
  });
}

const keyOf = ({ path }: Draft, { qualifiedName }: Definition) => `${path}#${qualifiedName}`;

/** Lines outside the definitions that change the file, unlike those that repeat it, frame a method or try it out. */
function looseChanges(block: Snippet, file: Snippet, pairs: Pair[], landing: Pair[]): number[] {
  const known = file.lines.map((line) => line.trim());
  const declared = new Set(
    looseRows(file, functionsOf(file)).map((row) => declaredBy(file.lines[row] ?? '')),
  );
  const end = landing.at(-1)?.written.end ?? Infinity;
  const wrappers = block.definitions.filter(({ kind }) => kind !== 'function');
  return looseRows(block, [...pairs.map(({ written }) => written), ...importsOf(block.lines)]).filter(
    (row) => {
      const line = block.lines[row] ?? '';
      if (isComment(line) || !/\w/.test(line) || known.some((other) => sameLine(line.trim(), other)))
        return false;
      const wrapper = wrappers.find(({ start }) => start === row);
      if (wrapper) {
        const header = file.definitions
          .filter(({ name }) => name === wrapper.name)
          .map(({ start }) => file.lines.slice(start, start + 3));
        const words = wordsOf(header.flat().join(' '));
        return !wordsOf(line).every((word) => words.includes(word));
      }
      const name = declaredBy(line);
      const inClass = wrappers.some((outer) => outer.start < row && row < outer.end);
      return (
        row < end ||
        inClass ||
        EXPORT.test(line) ||
        (name !== undefined && line === line.trimStart() && declared.has(name))
      );
    },
  );
}

/** A constant or field of one line that the file lacks lands as a new definition does. */
function newDeclarations(rows: number[], block: Snippet, file: Snippet): Pair[] {
  const taken = new Set(wordsOf(file.lines.join('\n')));
  return rows.flatMap((row) => {
    const line = block.lines[row] ?? '';
    const name = declaredBy(line);
    if (name === undefined || taken.has(name) || /[,([{\\]$/.test(line.trimEnd())) return [];
    return [
      { written: { name, qualifiedName: name, kind: 'other', start: row, end: row + 1 }, target: undefined },
    ];
  });
}

/** Applies a code block as functions or as the whole file. Returns false if it is no edit to this file. */
export async function applyCode(draft: Draft, code: CodeBlock, outline: Outliner): Promise<boolean> {
  const { lines, named, format, rewritten } = code;
  const { path } = draft;
  const mayBeFile = named || (!draft.changed && (format === 'whole-file' || draft.lines.every(isBlank)));
  const file = await outlineLines(path, draft.lines, outline);
  const block = await readSnippet(path, lines, outline);
  const partial = (rows: string[]) =>
    new Refusal(
      `A code block for ${path} is neither whole functions nor the whole file.`,
      `${quote(rows)}\n${USE_SEARCH}`,
    );

  if (file.lines.every(isBlank) || functionsOf(file).length + block.definitions.length === 0) {
    // Without functions to go by, a block can only be the whole file, and must look like it.
    const old = new Set(filled(file.lines).map((line) => line.trim()));
    const kept = lines.filter((line) => old.has(line.trim())).length;
    if (!mayBeFile && (draft.changed || kept === 0)) return false;
    if (old.size > 2 && !isMostOf(format === 'whole-file' ? filled(lines).length : kept, old.size))
      throw partial(lines);
    rewriteFile(draft, lines);
    return true;
  }

  const elision = looseRows(block, functionsOf(block))
    .map((row) => lines[row] ?? '')
    .find(
      (line) =>
        elisionSigns(line) > 0 &&
        !file.lines.some((old) => old.trim() === line.trim()) &&
        /^\s*\W/.test(line),
    );
  if (elision !== undefined && format !== 'whole-function' && mayBeFile) throw elided(path, elision);
  const whole = elision === undefined && isWholeFile(block, file, format);
  if (whole && format === 'whole-file' && mayBeFile) {
    rewriteFile(draft, lines);
    return true;
  }

  const pairs = pairDefinitions(block, file, draft);
  const landing = withoutExamples(pairs, block, draft, code);
  if (landing.length === 0 && !named) return false;
  const changes = looseChanges(block, file, pairs, landing);
  const declarations = landing.length > 0 ? newDeclarations(changes, block, file) : [];
  const unplaced = changes.filter((row) => !declarations.some(({ written }) => written.start === row));
  const before = draft.text;

  if (unplaced.length > 0 && block.broken) {
    throw new Refusal(`The code for ${path} does not parse.`, `Write it again, complete:\n${quote(lines)}`);
  } else if (unplaced.length === 0) {
    const all = [...landing, ...declarations].sort((a, b) => a.written.start - b.written.start);
    landDefinitions(draft, all, block, file);
    // An import that only an example needs, such as that of the function itself, must not land.
    const end = landing.at(-1)?.written.end ?? Infinity;
    addImports(
      draft,
      importsOf(lines).filter(({ start }) => start < end),
    );
  } else if (whole) {
    const fileEndsInCode =
      (looseRows(file, file.definitions).at(-1) ?? -1) >= (file.definitions.at(-1)?.end ?? 0);
    const ends = [
      ...block.definitions.filter(({ kind }) => kind === 'class'),
      ...landing.map(({ written }) => written),
    ];
    const end = Math.max(...ends.map((definition) => definition.end), ...changes.map((row) => row + 1));
    const tail = lines.slice(end);
    rewriteFile(
      draft,
      fileEndsInCode || tail.some((line) => /^\W+$/.test(line.trim())) ? lines : lines.slice(0, end),
    );
  } else {
    throw partial(unplaced.map((row) => lines[row] ?? ''));
  }
  if (draft.text !== before)
    for (const { written, target } of landing) rewritten.add(keyOf(draft, target ?? written));
  return true;
}
