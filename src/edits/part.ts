import { cellsIn, isNotebook } from '../../grammars/cells';
import { isComponent } from '../../grammars/embedded';
import { changedRanges, isBlank } from '../domain/hunks/hunk';
import { indentOf } from './indent';

const filled = (lines: string[]) => lines.map((line) => line.trim()).filter(Boolean);
const firstWord = (line: string) => /[\p{L}\p{N}_-]+/u.exec(line)?.[0];

/** A block that has under half of a file is more likely a part of it than all that is to remain. */
export const isMostOf = (part: number, whole: number) => part * 2 >= whole;

/** Whether the lines have what stands around the code of a component or a notebook. */
export const hasFrame = (path: string, lines: string[]) =>
  isNotebook(path) ? cellsIn(lines).length > 0 : lines.some((line) => /^<[A-Za-z]/.test(line));

/** It starts in the middle of something, or is a component without its markup or its script. */
function isCutOut(path: string, old: string[], lines: string[]): boolean {
  const margin = (texts: string[]) => indentOf(texts.find((line) => !isBlank(line)) ?? '').length;
  const oldLines = new Set(filled(old));
  if (margin(lines) > margin(old) && filled(lines).some((line) => oldLines.has(line))) return true;
  const tags = [/^<(?!script|style)[A-Za-z]/, /^<script/];
  const lacks = (tag: RegExp) => old.some((line) => tag.test(line)) && !lines.some((line) => tag.test(line));
  return isComponent(path) && tags.some(lacks);
}

/** For text that was expressly given as the whole file: whether it is plainly a piece of the old one. */
export function isPlainlyPart(path: string, old: string[], lines: string[]): boolean {
  const [oldLines, written] = [new Set(filled(old)), filled(lines)];
  const kept = written.filter((line) => oldLines.has(line)).length;
  const isPiece = kept > 0 && isMostOf(kept, written.length) && !isMostOf(written.length, oldLines.size);
  return isPiece || (written.length > 0 && isCutOut(path, old, lines));
}

/**
 * For a code block: whether it may be only a part of the file, by what it leaves out. A model that was not asked
 * for whole files has other ways to remove lines.
 */
export function mayBePart(path: string, old: string[], lines: string[], askedForFile: boolean): boolean {
  const [before, after] = [filled(old), filled(lines)];
  if (before.length === 0) return false;
  const [oldLines, newLines] = [new Set(before), new Set(after)];
  const size = askedForFile ? after.length : after.filter((line) => oldLines.has(line)).length;
  if ((oldLines.size > 2 && !isMostOf(size, oldLines.size)) || isCutOut(path, old, lines)) return true;
  return changedRanges(before, after).some(({ oldStart, oldEnd, newStart, newEnd }) => {
    const [removed, added] = [before.slice(oldStart, oldEnd), after.slice(newStart, newEnd)];
    const rewritten = new Set(added.map(firstWord));
    const lost = removed.filter((line) => !newLines.has(line) && !rewritten.has(firstWord(line))).length;
    const shrinks = removed.length > added.length;
    if (oldStart > 0 && oldEnd < before.length) return !askedForFile && shrinks && lost > 2;
    return askedForFile ? shrinks && lost > 1 : lost > (shrinks ? 0 : 1);
  });
}
