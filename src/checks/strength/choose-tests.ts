import type { Run, TestResult } from '../../domain/proof/proof';
import { selectionsOf } from '../proof/changed-tests';
import type { Comparison } from '../proof/comparison';
import { proximityTo } from '../proof/proximity';
import { changedPythonTests } from '../proof/own-tests';
import type { ReproducedTests } from '../proof/reproduction';
import { byName } from '../proof/selections';
import type { Selection } from '../run-suite';

const SECOND = 1000;
/** A file of the change's that takes longer is cut down to the reproduction. */
const QUICK = 4 * SECOND;
const WIDER = { usual: 6 * SECOND, nearestFile: 15 * SECOND, maxFiles: 60, maxPrograms: 3 };

/** Tests to run mutants against. */
export interface Tests {
  selections: Selection[];
  /** About how long they take. */
  milliseconds: number;
}

export interface ChosenTests {
  /** The change's own, or with none, the nearest. They catch most mutants, and quickly. */
  own: Tests;
  /** With the nearest others, for what those miss. Absent if there are none, or they are too slow. */
  wider?: Tests | undefined;
  /** How many test files that passed in the proof are not wholly in either. */
  leftOut: number;
}

const pathsIn = (tests: TestResult[] = []) => new Set(tests.flatMap(({ path }) => path ?? []));

/** What each file cost in the quickest run of the proof that held all of it. */
function costsOf(done: { selection: Selection; run: Run }[]): Map<string, number> {
  const costs = new Map<string, number>();
  for (const { selection, run } of done.filter((one) => !one.selection.names)) {
    const files = pathsIn(run.tests?.filter(({ status }) => status === 'passed'));
    for (const file of [...files].filter((one) => selection.files?.includes(one) ?? true))
      costs.set(file, Math.min(costs.get(file) ?? Infinity, run.milliseconds / files.size));
  }
  return costs;
}

async function ownTests(comparison: Comparison, shown: ReproducedTests[]): Promise<Tests> {
  const selections: Selection[] = [];
  for (const { selection, passing, milliseconds } of shown) {
    const { files = [], names } = selection;
    const own = names
      ? { ...selection, names: [...new Set([...names, ...(await changedPythonTests(comparison, files))])] }
      : milliseconds > QUICK
        ? byName(selection, passing)
        : selection;
    const there = await comparison.runs.within(comparison.head, own);
    const labels = selection.suite.variants?.map(({ label }) => ` [${label}]`) ?? [];
    // Each variant costs a whole run, so they wait for what the plain one misses.
    const isPlain =
      labels.length > 0 && passing.some(({ name }) => !labels.some((label) => name.endsWith(label)));
    if (there) selections.push(isPlain ? { ...there, isPlain } : there);
  }
  return { selections, milliseconds: shown.reduce((sum, one) => sum + one.milliseconds, 0) };
}

/** Chooses among the tests that passed in the proof, by what they cost there. */
export async function chooseTests(
  comparison: Comparison,
  shown: ReproducedTests[],
  related: string[],
): Promise<ChosenTests> {
  const { findings, done } = comparison;
  const costs = new Map([...costsOf(done)].filter(([file]) => findings.isFinished(file)));
  const score = await proximityTo(comparison, related);
  const ranked = [...costs.keys()]
    .map((file) => ({ file, score: score(file) }))
    .sort((a, b) => b.score - a.score);
  const testsOf = (files: string[]): Tests => ({
    selections: selectionsOf(comparison, files),
    milliseconds: files.reduce((sum, file) => sum + (costs.get(file) ?? 0), 0),
  });
  // A command that takes no files is all or nothing.
  const commands = done.filter(
    ({ selection, run }) => selection.suite.runner === 'other' && run.ending === 'passed',
  );

  let own = await ownTests(comparison, shown);
  if (own.selections.length === 0) own = testsOf(ranked.slice(0, 1).map(({ file }) => file));
  if (own.selections.length === 0 && commands[0])
    own = { selections: [commands[0].selection], milliseconds: commands[0].run.milliseconds };
  const isWhole = (file: string) =>
    own.selections.some(({ files, names, isPlain }) => !names && !isPlain && (files?.includes(file) ?? true));
  const hasOwn = (file: string) => own.selections.some(({ files }) => files?.includes(file));

  const files: string[] = [];
  let spent = 0;
  for (const { file } of ranked) {
    const cost = isWhole(file) ? 0 : (costs.get(file) ?? 0);
    const isFirst = hasOwn(file) || files.every(isWhole);
    const most = file.endsWith('.rs') ? WIDER.maxPrograms : WIDER.maxFiles;
    if (spent + cost > (isFirst ? WIDER.nearestFile : WIDER.usual) || files.length >= most) continue;
    files.push(file);
    spent += cost;
  }
  const others = testsOf(files);
  // Own tests whose files are too slow to run whole still count.
  const rest = own.selections.filter((one) => !one.files?.every((file) => files.includes(file)));
  const wider = { selections: [...others.selections, ...rest], milliseconds: own.milliseconds + spent };
  const all = findings
    .ledger(() => undefined)
    .files.filter(({ state, cause }) => state !== 'not-run' || cause === 'time');
  return {
    own,
    wider: files.every(isWhole) ? undefined : wider,
    leftOut: all.filter(({ name }) => !files.includes(name) && !isWhole(name)).length,
  };
}
