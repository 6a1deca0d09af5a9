import { readFiles } from '../../git/trees';
import { compiles } from '../runs';
import { isTestFile } from '../tree';
import type { Comparison } from './comparison';
import { layOver } from './lay-over';
import { isWhole, type Shown } from './reproduction';
import { isHang, statesIn } from './results';
import { narrowed } from './selections';

/** A test that nobody wrote for this change may be flaky, so it is run on each side in turn while that is quick. */
const TURNS_OF_AN_OLD_TEST = { most: 4, milliseconds: 20_000 };
const INTERPRETED = /\.([cm]?[jt]sx?|py|rb|php)$/;
const HASH_COMMENTS = /\.(py|rb|sh|ya?ml|toml)$/;
const SLASH_COMMENTS = /\.([cm]?[jt]sx?|go|rs|java|kts?|scala|cs|php|swift|[ch](c|h|pp|xx)?)$/;
const DOCUMENT = /\.(md|rst|adoc)$/i;
/** No language that is broken in this way can parse it. */
const NONSENSE = '\n)(]\n';

function withoutComments(path: string, text = ''): string {
  const bare = HASH_COMMENTS.test(path)
    ? text.replace(/(^|\s)#(?!!)[^'"\n]*$|^\s*#(?!!).*$/gm, '')
    : SLASH_COMMENTS.test(path)
      ? text.replace(/^[ \t]*\/\*[^]*?\*\/|(^|\s)\/\/(?!go:)[^'"`\n]*$|^\s*\/\/(?!go:).*$/gm, '')
      : text;
  return bare.replace(/\s*\n/g, '\n').trim();
}

/** Says so if the reproduction passes without executing any code that the change touches. */
async function blindness(
  { runs, base, head, changed }: Comparison,
  shown: Shown[],
): Promise<string | undefined> {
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

  const code = [...after].filter(([path]) => INTERPRETED.test(path));
  const failsInIt = ({ failures }: Shown) =>
    failures.some(({ message = '' }) => code.some(([path]) => message.includes(`${path}:`)));
  // A compiler refuses broken code whether or not a test executes it, so that would tell nothing.
  const isBuilt = runs.record.some(({ run }) => run.purpose === 'build');
  if (code.length === 0 || isBuilt || shown.some((one) => compiles(one.selection) || failsInIt(one)))
    return undefined;
  const broken = new Map(code.map(([path, bytes]) => [path, Buffer.concat([bytes, Buffer.from(NONSENSE)])]));
  for (const { selection, passing, after: withTests, milliseconds } of shown) {
    const { commit } = await layOver(
      repository,
      withTests,
      base,
      paths.filter((path) => !broken.has(path)),
      broken,
    );
    const why = ' with the changed code broken on purpose';
    const run = await runs.run(
      commit,
      narrowed(selection, passing),
      'change',
      { expected: milliseconds },
      why,
    );
    if (passing.some((test) => statesIn(run)(test) !== 'passed')) return undefined;
  }
  return 'The test passes even with the changed code broken on purpose, so it does not execute that code.';
}

/** Says so if a test's result on either side is not the same every time. */
async function flakiness(
  { runs, findings, reproduction }: Comparison,
  shown: Shown,
): Promise<string | undefined> {
  const { failures, passing, before, after, milliseconds } = shown;
  const selection = failures.some(isWhole) ? shown.selection : narrowed(shown.selection, failures);
  const limits = { expected: milliseconds };
  const sometimes = (name: string, what: string) =>
    `"${name}" ${what}, so it proves nothing. Make it give the same result in every run.`;
  const until = runs.spent + TURNS_OF_AN_OLD_TEST.milliseconds;
  let steady = failures;
  for (let turn = 1; ; turn++) {
    const unsteady = passing.find(({ id }) => findings.everFailed.has(id));
    if (unsteady) return sometimes(unsteady.name, 'passes with the change only some of the time');
    const run = await runs.run(before, selection, 'base', limits, ' on the base again');
    const state = statesIn(run);
    const stillFails = (test: Shown['failures'][number]) =>
      state(test) === 'failed' || (isHang(test) && (run.ending === 'timed-out' || run.ending === 'failed'));
    const lapsed = steady.filter((test) => !stillFails(test));
    steady = steady.filter(stillFails);
    // An old test beside the change's own may have failed by chance. The others must then fail in every further run.
    const mayGoOn = !reproduction && steady.length > 0 && !failures.some(isWhole);
    if (lapsed[0] && !mayGoOn) return sometimes(lapsed[0].name, 'fails on the base only some of the time');
    for (const test of lapsed) findings.withdraw(test);
    const isInDoubt =
      steady.length < failures.length || (reproduction?.source === 'existing' && runs.spent <= until);
    if (!isInDoubt || turn === TURNS_OF_AN_OLD_TEST.most) return undefined;
    if (!reproduction) continue;
    const stateNow = statesIn(await runs.run(after, selection, 'change', limits, ' again'));
    for (const test of passing) if (stateNow(test) !== 'passed') findings.everFailed.add(test.id);
  }
}

/** A reproduction counts once it has failed on the base again, after passing with the change, and is seen to execute the change. */
export async function confirm(comparison: Comparison, shown: Shown[]): Promise<void> {
  const { findings } = comparison;
  let doubt = await blindness(comparison, shown);
  for (const one of shown) doubt ??= await flakiness(comparison, one);
  const ids = shown.flatMap(({ passing }) => passing.map(({ id }) => id));
  const tests = new Set(ids.filter((id) => findings.shown.has(id))).size;
  if (doubt) findings.unconfirm(doubt);
  else if (findings.reproduction.state === 'none') findings.reproduction = { state: 'passes', tests };
}
