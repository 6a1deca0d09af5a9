import type { Definition } from '../domain/codebase';
import { importsOf } from './imports';
import { sameLine } from './mask';
import type { Pair } from './pairing';
import { functionsOf, isComment, looseRows, type Snippet } from './snippet';

const EXPORT = /^(export\b|module\.exports|exports\.|__all__)/;
const EXAMPLE = /^(main$|test|example|demo)/i;

const wordsOf = (lines: string[]) => new Set(lines.join('\n').match(/[\p{L}_$][\p{L}\p{N}_$]*/gu));
const declaredBy = (line: string) =>
  /^[\w\s#$<>,[\]]{0,80}?([\w$]+)\s*(:[^=]{1,80})?=(?!=)/.exec(line.slice(0, 200))?.[1];

export interface EditScope {
  path: string;
  /** The reply names the file. Otherwise the block may be a mere example. */
  named: boolean;
  /** The qualified names that earlier blocks of the reply changed in this file. */
  rewritten: Set<string>;
}

/** The pairs that are the edit, without the examples that follow it and what an earlier block changed. */
export function withoutExamples(pairs: Pair[], block: Snippet, file: Snippet, setting: EditScope): Pair[] {
  const { path, named, rewritten } = setting;
  const linesOf = ({ start, end }: Definition) => block.lines.slice(start, end);
  const code = pairs.filter(({ written }) => written.kind !== 'other');
  const rewrites = code.filter(({ target }) => target).map(({ written }) => written);
  const usedByRewrites = wordsOf(rewrites.flatMap(linesOf));
  const usedByFile = wordsOf(file.lines);
  const imports = importsOf(block.lines);

  return pairs.filter(({ written, target }) => {
    if (imports.some(({ start }) => start === written.start)) return false;
    if (target && rewritten.has(target.qualifiedName)) return false;
    if (written.kind === 'other') {
      if (code.length === 0) return named || (target !== undefined && rewritten.size === 0);
      if (code.some((other) => other.written.start > written.start)) return true;
      const words = wordsOf(linesOf(written));
      const triesItOut = code.some((other) => words.has(other.written.name));
      const isNeeded = target !== undefined || usedByRewrites.has(written.name);
      return EXPORT.test(block.lines[written.start] ?? '') || (isNeeded && !triesItOut);
    }
    if (target || usedByRewrites.has(written.name) || rewrites.some(({ start }) => start > written.start))
      return true;
    if (EXAMPLE.test(written.name) && !/test|spec/i.test(path)) return named && rewrites.length === 0;
    return named || rewritten.size === 0 || usedByFile.has(written.name);
  });
}

/** The lines outside the definitions that change the file, unlike those that repeat it, frame a method or try it out. */
export function looseChanges(block: Snippet, file: Snippet, pairs: Pair[], landing: Pair[]): number[] {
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
        // `class Cart {` only frames methods of `export class Cart extends Base {`.
        const classes = file.definitions.filter(({ name }) => name === wrapper.name);
        const header = wordsOf(classes.flatMap(({ start }) => file.lines.slice(start, start + 3)));
        return [...wordsOf([line])].some((word) => !header.has(word));
      }
      const name = line === line.trimStart() ? declaredBy(line) : undefined;
      const inClass = wrappers.some((outer) => outer.start < row && row < outer.end);
      return row < end || inClass || EXPORT.test(line) || (name !== undefined && declared.has(name));
    },
  );
}

/** A constant or field of one line that the file lacks can be added as a new definition is. */
export function newDeclarations(rows: number[], block: Snippet, file: Snippet): Pair[] {
  const taken = wordsOf(file.lines);
  return rows.flatMap((row) => {
    const line = block.lines[row] ?? '';
    const name = declaredBy(line);
    if (name === undefined || taken.has(name) || /[,([{\\]$/.test(line.trimEnd())) return [];
    return [
      { written: { name, qualifiedName: name, kind: 'other', start: row, end: row + 1 }, target: undefined },
    ];
  });
}
