import { isUtf8 } from 'node:buffer';
import { parsePatch } from 'diff';
import { roleOf } from '../../codebase/rank/roles';
import { splitLines } from '../../domain/hunks/hunk';
import { git } from '../../git/run';
import { readFiles } from '../../git/trees';
import { isTestFile } from '../tree';
import { withSyntax } from './client';
import { canBeMutated } from './languages';
import type { ChangedCode, ChangedText, TextEdit } from './types';

const LARGEST_FILE = 2_000_000;
const GENERATED = /^.{0,10}(Code generated .* DO NOT EDIT|@generated)/m;

/** What a change does to the product's own code. */
export interface CodeChange {
  code: ChangedCode[];
  /** Changed source files that could not be read: of another language, too large, or deleted. */
  unread: string[];
  /** The file's bytes with these edits. */
  edited(path: string, edits: TextEdit[]): Buffer;
}

/** Any bytes survive Latin-1, and the syntax of these languages is ASCII. */
const encodingOf = (bytes: Buffer) => (isUtf8(bytes) ? 'utf8' : 'latin1');

function withEdits(text: string, edits: TextEdit[]): string {
  let [result, position] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}

async function changedTexts(repository: string, base: string, head: string, changed: string[]) {
  const format = ['-r', '-p', '-M', '--unified=0', '--no-color', '--no-ext-diff', '--no-textconv'];
  const endings = new Set(changed.map((path) => `*${path.slice(path.lastIndexOf('.'))}`));
  const patch = await git(repository, [
    ...['-c', 'core.quotePath=false', 'diff-tree', ...format, '--src-prefix=a/', '--dst-prefix=b/'],
    ...[base, head, '--', ...endings],
  ]);
  const wanted = new Set(changed);
  const files = parsePatch(patch)
    .map(({ oldFileName = '', newFileName = '', hunks }) => ({
      old: oldFileName.slice(2),
      path: newFileName.slice(2),
      hunks,
    }))
    .filter(({ path }) => wanted.has(path));
  const [before, after] = await Promise.all([
    readFiles(
      repository,
      base,
      files.map(({ old }) => old),
    ),
    readFiles(repository, head, changed),
  ]);
  const texts = files.flatMap(({ old, path, hunks }): ChangedText[] => {
    const bytes = after.get(path);
    if (!bytes || bytes.length > LARGEST_FILE) return [];
    const oldLines = splitLines(before.get(old)?.toString(encodingOf(bytes)) ?? '');
    const lines = hunks.map(({ oldStart, oldLines: count, newStart, newLines }) => ({
      first: newStart,
      added: newLines,
      removed: oldLines.slice(oldStart - 1, oldStart - 1 + count),
    }));
    return [{ path, text: bytes.toString(encodingOf(bytes)), hunks: lines }];
  });
  return { texts, after, renamed: new Set(files.flatMap(({ old, path }) => (old === path ? [] : old))) };
}

/** Reads the source files among `changed`. `tests` is the text in which the tests' own values are looked for. */
export async function readChange(
  repository: string,
  { base, head, changed }: { base: string; head: string; changed: string[] },
  tests: string,
): Promise<CodeChange> {
  const sources = changed.filter(
    (path) => roleOf(path) === 'source' && !isTestFile(path) && !/\.(d\.[cm]?ts|pyi)$/.test(path),
  );
  const readable = sources.filter(canBeMutated);
  if (readable.length === 0) return { code: [], unread: sources, edited: () => Buffer.alloc(0) };
  const { texts, after, renamed } = await changedTexts(repository, base, head, readable);
  const isWritten = ({ text }: ChangedText) => !GENERATED.test(text.slice(0, 2000));
  const analysed = await withSyntax((remote) => remote.analyse(texts.filter(isWritten), tests));
  const code = analysed.filter((one) => one !== undefined);
  const known = new Set([...code, ...texts.filter((one) => !isWritten(one))].map(({ path }) => path));
  return {
    code,
    unread: sources.filter((path) => !known.has(path) && !renamed.has(path)),
    edited(path, edits) {
      const bytes = after.get(path) ?? Buffer.alloc(0);
      return Buffer.from(withEdits(bytes.toString(encodingOf(bytes)), edits), encodingOf(bytes));
    },
  };
}
