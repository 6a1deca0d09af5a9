// A test that matches the source's text fails for every edit, right or wrong, so it can neither prove nor catch.
import type { TestResult } from '../../domain/proof/proof';
import { splitLines } from '../../domain/hunks/hunk';
import { readFiles } from '../../git/trees';
import type { CodeChange } from '../syntax/changed-code';
import type { ChangedCode, ChangedLines } from '../syntax/types';
import { isTestFile } from '../tree';
import type { Comparison } from './comparison';
import { overlayPaths } from './overlay';
import type { ReproducedTests } from './reproduction';
import { statesIn } from './results';
import { narrowed } from './selections';

const NAMES_A_SOURCE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java)\b|__file__|\.resolve\(/;
const READS_FILES =
  /read_?(file|to_string|string|all|dir|text|bytes|source)|include_(str|bytes)!|go:embed|Files\.|FileReader|\bopen\(|\?raw|\bgrep\b/i;
const ASKS_FOR_SOURCE = /getsource|read_?source/i;

/** JavaScript gives a function's text to whoever turns it into a string. */
function printsAnImport(text: string): boolean {
  const imported = new Set(
    text
      .match(/^import [^;'"]*|^.*\brequire\(/gm)
      ?.join(' ')
      .match(/\w+/g),
  );
  const printed = text.matchAll(/\b(\w+)(?:\.\w+){0,2}\.toString\(\)|(?:\bString\(|\$\{)(\w+)[\w.]*[)}]/g);
  return [...printed].some(([, receiver, argument]) => imported.has(receiver ?? argument ?? ''));
}

/** Whether a test file, or a helper that came with it, seems to read source code as text. */
export async function mayReadSource(
  { runs, changed }: Comparison,
  { selection, after }: ReproducedTests,
): Promise<boolean> {
  const paths = new Set([...(selection.files ?? []), ...changed.filter(isTestFile)]);
  const texts = [...(await readFiles(runs.options.repository, after, [...paths])).values()].map(String);
  const has = (pattern: RegExp) => texts.some((text) => pattern.test(text));
  return (has(NAMES_A_SOURCE_FILE) && has(READS_FILES)) || has(ASKS_FOR_SOURCE) || texts.some(printsAnImport);
}

const isPython = (path: string) => path.endsWith('.py');
const withoutEnds = (text: string) => text.replace(/\/\*|\*\/|"""|'''/g, '');
const lineComments = (path: string, lines: string[]) =>
  lines.map((line) => `${isPython(path) ? '#' : '//'} ${withoutEnds(line).trimEnd()}\n`).join('');
const blockComment = (path: string, lines: string[]) =>
  isPython(path) ? `\n${lineComments(path, lines)}` : `\n/*\n${withoutEnds(lines.join(''))}\n*/\n`;

/** The old code with the new lines in comments: where they belong, for a function's own text, and whole at the end. */
function oldCodeWithNewText({ path, text, hunks, statements }: ChangedCode, isNew: boolean): string {
  const lines = splitLines(text);
  const addedBy = ({ first, added }: ChangedLines) => lines.slice(first - 1, first - 1 + added);
  let [old, position] = ['', 0];
  for (const hunk of hunks) {
    old += lines.slice(position, hunk.first - 1).join('');
    // Elsewhere it could land in a string of several lines, and change what the code does.
    if (statements.some(({ firstLine }) => firstLine === hunk.first))
      old += lineComments(path, addedBy(hunk));
    old += hunk.removed.join('');
    position = hunk.first - 1 + hunk.added;
  }
  // Go compiles no file without it.
  const heading = isNew && path.endsWith('.go') ? (/^package \w+/m.exec(text)?.[0] ?? '') : '';
  return `${old}${lines.slice(position).join('')}\n${heading}${blockComment(path, hunks.flatMap(addedBy))}`;
}

/** The new code with the old lines in comments: inside each changed function, and at the end. */
function newCodeWithOldText(change: CodeChange, { path, text, hunks, trap = [] }: ChangedCode): Buffer {
  const comment = blockComment(
    path,
    hunks.flatMap(({ removed }) => removed),
  );
  const inside = trap.map(({ start }) => (isPython(path) ? text.lastIndexOf('\n', start) : start));
  const places = new Set([...inside.filter((at) => at >= 0), text.length]);
  // Python's comments go before a line break, which then ends them.
  const inline = isPython(path) ? comment.trimEnd() : comment;
  return change.edited(
    path,
    [...places].map((at) => ({ start: at, end: at, text: inline })),
  );
}

/** Those of the reproduction whose result a comment can turn: they look for the new text, or for the old to be gone. */
export async function testsOfText(
  comparison: Comparison,
  change: CodeChange,
  shown: ReproducedTests[],
): Promise<TestResult[]> {
  const { runs } = comparison;
  const { repository } = runs.options;
  const { code } = change;
  const found: TestResult[] = [];
  for (const one of shown) {
    if (code.length === 0 || !(await mayReadSource(comparison, one))) continue;
    const { selection, passing, before, after, milliseconds: expected } = one;
    const statesWith = async (start: string, files: [string, Buffer][], why: string) => {
      const { commit } = await overlayPaths(repository, start, start, [], new Map(files));
      return statesIn(await runs.run(commit, narrowed(selection, passing), 'change', { expected }, why));
    };
    const old = await readFiles(
      repository,
      before,
      code.map(({ path }) => path),
    );
    const onOldCode = await statesWith(
      before,
      code.map((file) => [
        file.path,
        change.edited(file.path, [
          { start: 0, end: file.text.length, text: oldCodeWithNewText(file, !old.has(file.path)) },
        ]),
      ]),
      ' on the base with the change as a comment',
    );
    const shortened = code.filter(({ hunks }) => hunks.some(({ removed }) => removed.length > 0));
    const onNewCode =
      shortened.length > 0 && passing.some((test) => onOldCode(test) !== 'passed')
        ? await statesWith(
            after,
            shortened.map((file) => [file.path, newCodeWithOldText(change, file)]),
            ' with the old lines as a comment',
          )
        : undefined;
    found.push(...passing.filter((test) => onOldCode(test) === 'passed' || onNewCode?.(test) === 'failed'));
  }
  return found;
}
