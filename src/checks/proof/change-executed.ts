import { readFiles } from '../../git/trees';
import { compiles } from '../runs';
import type { CodeChange } from '../syntax/changed-code';
import { isTestFile } from '../tree';
import { missingNames } from './cause';
import type { Comparison } from './comparison';
import { overlayPaths } from './overlay';
import type { ReproducedTests } from './reproduction';
import { didNotLoad, statesIn } from './results';
import { rustTestsIn } from './rust-tests';
import { narrowed } from './selections';
import { mayReadSource } from './text-tests';

const INTERPRETED = /\.([cm]?[jt]sx?|py|rb|php)$/;
const HASH_COMMENTS = /\.(py|rb|sh|ya?ml|toml)$/;
const SLASH_COMMENTS = /\.([cm]?[jt]sx?|go|rs|java|kts?|scala|cs|php|swift|[ch](c|h|pp|xx)?)$/;
const DOCUMENT = /\.(md|rst|adoc)$/i;
/** No language that is broken in this way can parse it. */
const SYNTAX_ERROR = '\n)(]\n';

function withoutComments(path: string, text = ''): string {
  const bare = HASH_COMMENTS.test(path)
    ? text.replace(/(^|\s)#(?!!)[^'"\n]*$|^\s*#(?!!).*$/gm, '')
    : SLASH_COMMENTS.test(path)
      ? text.replace(/^[ \t]*\/\*[^]*?\*\/|(^|\s)\/\/(?!go:)[^'"`\n]*$|^\s*\/\/(?!go:).*$/gm, '')
      : text;
  // Rust's tests may be all else that changes in a file.
  return bare
    .replace(rustTestsIn(path.endsWith('.rs') ? bare : ''), '')
    .replace(/\s*\n/g, '\n')
    .trim();
}

/** The changed files such that reaching the change ends the process, or else loading them does. */
function brokenFiles(after: Map<string, Buffer>, change: CodeChange, isCompiled: boolean) {
  const broken = new Map<string, Buffer>();
  for (const [path, bytes] of after) {
    const trap = change.code.find((one) => one.path === path)?.trap;
    if (trap) broken.set(path, change.edited(path, trap));
    // A compiler rejects a syntax error whether or not a test executes it.
    else if (INTERPRETED.test(path) && !isCompiled)
      broken.set(path, Buffer.concat([bytes, Buffer.from(SYNTAX_ERROR)]));
  }
  return broken;
}

/** The changed files such that only running a changed statement ends the process. Empty if that cannot be done. */
function trappedStatements(change: CodeChange): Map<string, Buffer> {
  const files = change.code.flatMap(({ path, trap, statements }): [string, Buffer][] => {
    const edits = trap ?? statements.flatMap((statement) => statement.trap ?? []);
    return edits.length > 0 ? [[path, change.edited(path, edits)]] : [];
  });
  return new Map(change.unread.length === 0 ? files : []);
}

/** A test that fails only because a name is missing passes once the name exists, whatever its code does. */
const needsOnlyAName = ({ failures }: ReproducedTests) =>
  failures.every((failure) => didNotLoad(failure) || missingNames(failure.message ?? '').length > 0);

/** Returns a reason if the reproduction passes without executing any code that the change touches. */
export async function checkChangeIsExecuted(
  comparison: Comparison,
  change: CodeChange,
  shown: ReproducedTests[],
): Promise<string | undefined> {
  const { runs, base, head, changed } = comparison;
  const { repository } = runs.options;
  const paths = changed.filter((path) => !isTestFile(path));
  const [before, after] = await Promise.all([
    readFiles(repository, base, paths),
    readFiles(repository, head, paths),
  ]);
  const codeOf = (files: typeof before, path: string) =>
    files.has(path) && withoutComments(path, files.get(path)?.toString());
  const inert = paths.filter((path) => after.has(path) && codeOf(before, path) === codeOf(after, path));
  const differs = (path: string) => !before.get(path)?.equals(after.get(path) ?? Buffer.alloc(0));
  if (inert.some(differs) && paths.every((path) => inert.includes(path) || DOCUMENT.test(path)))
    return 'The change alters only comments, so it cannot be why the test passes now.';

  /** With these files in place of the change's, and `reverted` as on the base. */
  async function stillPasses(files: Map<string, Buffer>, reverted: string[]): Promise<boolean> {
    for (const { selection, passing, after: withTests, milliseconds: expected } of shown) {
      const { commit } = await overlayPaths(repository, withTests, base, reverted, files);
      const why = ' with the changed code broken on purpose';
      const run = await runs.run(commit, narrowed(selection, passing), 'change', { expected }, why);
      if (passing.some((test) => statesIn(run)(test) !== 'passed')) return false;
    }
    return true;
  }

  const trapped = trappedStatements(change);
  if (trapped.size > 0 && shown.every(needsOnlyAName))
    return (await stillPasses(trapped, []))
      ? 'The test fails on the base only because a name is missing, and it runs none of the changed statements. Make it call the new code.'
      : undefined;

  const isBuilt = runs.record.some(({ run }) => run.purpose === 'build');
  const isCompiled = isBuilt || shown.some(({ selection }) => compiles(selection));
  // Compiling again is slow, and a test can see compiled code without running it only by reading its source.
  if (isCompiled && !(await Promise.all(shown.map((one) => mayReadSource(comparison, one)))).includes(true))
    return undefined;
  const broken = brokenFiles(after, change, isCompiled);
  const failsInIt = ({ failures }: ReproducedTests) =>
    failures.some(({ message = '' }) => [...broken.keys()].some((path) => message.includes(`${path}:`)));
  if (broken.size === 0 || (!isCompiled && shown.some(failsInIt))) return undefined;
  const others = paths.filter((path) => !broken.has(path));
  return (await stillPasses(broken, others))
    ? 'The test passes even with the changed code broken on purpose, so it does not execute that code.'
    : undefined;
}
