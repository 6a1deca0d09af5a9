import { isBlank } from '../domain/hunks/hunk';
import { MASK, redact } from '../domain/redact';
import type { FileDraft } from './draft';
import { unmask } from './mask';
import { ambiguous, applyMatch, firstRow, notFound } from './replace';
import { findLines } from './find-lines';

export interface Substitution {
  old: string;
  new: string;
  /** Replaces every exact occurrence. Without it there must be only one. */
  all?: boolean | undefined;
}

/** Where `part` starts in `text`, without overlaps if `apart`. A piece of a mask is not the file's text. */
function occurrences(text: string, part: string, apart: boolean): number[] {
  const cutsMask = (at: number) =>
    at > 0 && text.slice(Math.max(0, at - MASK.length + 1), at + MASK.length - 1).includes(MASK);
  const found: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + (apart ? part.length : 1))) {
    if (!cutsMask(at) && !cutsMask(at + part.length)) found.push(at);
  }
  return found;
}

function rowsAt(text: string, offsets: number[]): number[] {
  let [row, position] = [0, 0];
  return offsets.map((offset) => {
    row += text.slice(position, offset).split('\n').length - 1;
    position = offset;
    return row;
  });
}

function substituteExactly(draft: FileDraft, { old, new: replacement, all = false }: Substitution): number {
  const real = draft.plain;
  // What the model was shown comes first. It knows a secret's real text only if it wrote that itself.
  for (const text of new Set([redact(real), real])) {
    const found = occurrences(text, old, all);
    if (found.length === 0) continue;
    if (found.length > 1 && !all)
      throw ambiguous(draft, old.split('\n'), rowsAt(text, found), ', or set `all` to replace every one');
    const kept = [-old.length, ...found].map((at, index) => text.slice(at + old.length, found[index]));
    const edited = kept.join(replacement);
    draft.become(text === real ? edited : unmask(edited.split('\n'), real.split('\n')).join('\n'));
    return found.length;
  }
  return 0;
}

/** Replaces exact text, or else whole lines apart from their spacing. Returns how many times. */
export function substitute(draft: FileDraft, substitution: Substitution): number {
  const count = substituteExactly(draft, substitution);
  if (count > 0) return count;
  const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
  const search = linesOf(substitution.old);
  const [match, ...others] = search.every(isBlank) ? [] : findLines(search, draft.lines);
  if (!match) throw notFound(draft, search);
  if (others.length > 0) throw ambiguous(draft, search, [match, ...others].map(firstRow));
  applyMatch(draft, { search, replacement: linesOf(substitution.new) }, match);
  return 1;
}
