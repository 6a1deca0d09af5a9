// A test that matches the source's text fails for every edit, right or wrong, so it can neither prove nor catch.
import type { TestResult } from '../../domain/proof/proof';
import { splitLines } from '../../domain/hunks/hunk';
import { readFiles } from '../../git/trees';
import type { CodeChange } from '../syntax/changed-code';
import type { ChangedCode } from '../syntax/types';
import type { Comparison } from './comparison';
import { overlayPaths } from './overlay';
import type { ReproducedTests } from './reproduction';
import { statesIn } from './results';
import { narrowed } from './selections';

const NAMES_A_SOURCE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java)["'`]|__file__/;
const READS_FILES =
  /read_?(file|to_string|string|all|dir|text)|include_(str|bytes)!|go:embed|Files\.|FileReader|\bopen\(/i;

/** Whether a test file seems to read source code as text. */
export async function mayReadSource(
  { runs }: Comparison,
  { selection, after }: ReproducedTests,
): Promise<boolean> {
  const files = await readFiles(runs.options.repository, after, selection.files ?? []);
  return [...files.values()]
    .map(String)
    .some(
      (text) => (NAMES_A_SOURCE_FILE.test(text) && READS_FILES.test(text)) || text.includes('getsource('),
    );
}

function asComment({ path, text, hunks }: ChangedCode): string {
  const lines = splitLines(text);
  const added = hunks
    .flatMap(({ first, added: count }) => lines.slice(first - 1, first - 1 + count))
    .join('');
  return path.endsWith('.py')
    ? `\n${added.replace(/^/gm, '#')}\n`
    : `\n/*\n${added.replace(/\/\*|\*\//g, '')}\n*/\n`;
}

/** Those of the reproduction that pass on the old code once the new lines stand below it in a comment. */
export async function testsOfText(
  comparison: Comparison,
  { code }: CodeChange,
  shown: ReproducedTests[],
): Promise<TestResult[]> {
  const { runs } = comparison;
  const { repository } = runs.options;
  const found: TestResult[] = [];
  for (const one of shown) {
    if (!(await mayReadSource(comparison, one))) continue;
    const { selection, passing, before, milliseconds: expected } = one;
    const old = await readFiles(
      repository,
      before,
      code.map(({ path }) => path),
    );
    const texts = code.flatMap((file): [string, Buffer][] => {
      const bytes = old.get(file.path);
      return bytes ? [[file.path, Buffer.concat([bytes, Buffer.from(asComment(file))])]] : [];
    });
    if (texts.length === 0) continue;
    const { commit } = await overlayPaths(repository, before, before, [], new Map(texts));
    const why = ' on the base with the change as a comment';
    const stateOf = statesIn(
      await runs.run(commit, narrowed(selection, passing), 'change', { expected }, why),
    );
    found.push(...passing.filter((test) => stateOf(test) === 'passed'));
  }
  return found;
}
