import type { ChangedRange } from '../domain/hunks/hunk';
import { MASK } from '../domain/redact';
import { quote, EditError } from './edit-error';
import { isComment } from './snippet';

const COMMENT = /(?:^|\s)\{?(?:\/\/+|#+|\/\*+|<!--|--)\s?(.{0,120})/;
const ELLIPSIS = /^[\s([]*(\.\.\.|…)/;
const STANDS_FOR_CODE = new RegExp(
  [
    /\b(rest|remainder) of (the |your )?(\w+ )?(code|file|function|class|method|module|implementation)s?\b/,
    /\b(existing|other|remaining|previous|original) (code|functions|methods|imports|logic|content)\W*$/,
    /\b(code|functions|methods|imports|rest|else) (\w+ ){0,2}(unchanged|the same|as before|omitted|here)\W*$/,
    /^\W*(unchanged|same as before|as before)\W*$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** How strongly a line looks like `// ... the rest as before`: by an ellipsis, by its words, or by both. */
export function elisionSigns(line: string): number {
  const comment =
    COMMENT.exec(line)?.[1] ?? (ELLIPSIS.test(line) && !/^\s*\.\.\.[\w[({]/.test(line) ? line : '');
  const hasWords = STANDS_FOR_CODE.test(comment);
  return Number(hasWords) + Number(ELLIPSIS.test(comment) || (hasWords && /(\.\.\.|…)$/.test(comment)));
}

export const elided = (path: string, line: string) =>
  new EditError(
    `The edit to ${path} leaves code out behind a comment.`,
    `Write the code out in full in place of this line, or change only what must change:\n${quote([line])}`,
  );

const count = (lines: string[], search: string | RegExp) => lines.join('\n').split(search).length;

/** Refuses new lines that would stand in for real content: an elision, a mask or a broken character. */
export function refuseDamage(path: string, before: string[], after: string[], runs: ChangedRange[]) {
  const isNew = (line: string) => !before.some((old) => old.trim() === line.trim());
  for (const { oldStart, oldEnd, newStart, newEnd } of runs) {
    const removed = before.slice(oldStart, oldEnd);
    const added = after.slice(newStart, newEnd);
    // One sign is common in ordinary comments, so it counts only where it takes the place of code.
    const enough =
      removed.length >= added.length && !removed.every(isComment) ? 1 : removed.length > 0 ? 2 : Infinity;
    const elision = added.find((line) => elisionSigns(line) >= enough && isNew(line));
    if (elision !== undefined) throw elided(path, elision);
    if (count(added, MASK) > count(removed, MASK)) {
      throw new EditError(
        `The edit would write ${MASK} into ${path}.`,
        `${MASK} hides a secret from you. Leave the lines that hold it exactly as they are shown.`,
      );
    }
    if (count(added, /[\ufffd\0\p{Cs}]/u) > count(removed, /[\ufffd\0\p{Cs}]/u)) {
      throw new EditError(
        `The edit to ${path} contains a broken character.`,
        'Write it as an escape sequence.',
      );
    }
  }
}
