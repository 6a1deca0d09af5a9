import type { CodeChange } from '../syntax/changed-code';
import { checkChangeIsExecuted } from './change-executed';
import type { Comparison } from './comparison';
import { isWhole, type ReproducedTests } from './reproduction';
import { isHang, statesIn } from './results';
import { narrowed } from './selections';
import { certainSpecialCases } from './special-cases';
import { testsOfText } from './text-tests';

/** A test that nobody wrote for this change may be flaky, so it is run on each side in turn while that is quick. */
const TURNS_OF_AN_OLD_TEST = { most: 4, milliseconds: 20_000 };

/** Returns a reason if a test's result on either side is not the same every time. */
async function flakiness(
  { runs, findings, reproduction }: Comparison,
  shown: ReproducedTests,
): Promise<string | undefined> {
  const { failures, passing, before, after, milliseconds } = shown;
  const selection = failures.some(isWhole) ? shown.selection : narrowed(shown.selection, failures);
  const limits = { expected: milliseconds };
  const sometimes = (name: string, what: string) =>
    `"${name}" ${what}, so it proves nothing. Make it give the same result in every run.`;
  const until = runs.spent + TURNS_OF_AN_OLD_TEST.milliseconds;
  let stable = failures;
  for (let turn = 1; ; turn++) {
    const unstable = passing.find(({ id }) => findings.everFailed.has(id));
    if (unstable) return sometimes(unstable.name, 'passes with the change only some of the time');
    const run = await runs.run(before, selection, 'base', limits, ' on the base again');
    const state = statesIn(run);
    const stillFails = (test: ReproducedTests['failures'][number]) =>
      state(test) === 'failed' || (isHang(test) && (run.ending === 'timed-out' || run.ending === 'failed'));
    const noLongerFailing = stable.filter((test) => !stillFails(test));
    stable = stable.filter(stillFails);
    // An old test beside the change's own may have failed by chance. The others must then fail in every further run.
    const mayGoOn = !reproduction && stable.length > 0 && !failures.some(isWhole);
    if (noLongerFailing[0] && !mayGoOn)
      return sometimes(noLongerFailing[0].name, 'fails on the base only some of the time');
    for (const test of noLongerFailing) findings.withdraw(test);
    const isUncertain =
      stable.length < failures.length || (reproduction?.source === 'existing' && runs.spent <= until);
    if (!isUncertain || turn === TURNS_OF_AN_OLD_TEST.most) return undefined;
    if (!reproduction) continue;
    const stateNow = statesIn(await runs.run(after, selection, 'change', limits, ' again'));
    for (const test of passing) if (stateNow(test) !== 'passed') findings.everFailed.add(test.id);
  }
}

/** A reproduction counts once it has failed on the base again, after passing with the change, and is seen to execute the change. */
export async function confirm(
  comparison: Comparison,
  change: CodeChange,
  shown: ReproducedTests[],
): Promise<void> {
  const { findings } = comparison;
  const [special] = certainSpecialCases(change);
  let uncertainty = special
    ? `${special.reason} Fix the general case in ${special.path}:${special.line}.`
    : await checkChangeIsExecuted(comparison, change, shown);
  const ofText = uncertainty ? [] : await testsOfText(comparison, change, shown);
  findings.readsText = ofText[0]?.name;
  if (ofText.length > 0 && ofText.length === shown.flatMap(({ passing }) => passing).length)
    uncertainty =
      'Putting the changed lines in a comment changes the test’s result, so it checks their text. Test only what they do.';
  for (const one of shown) uncertainty ??= await flakiness(comparison, one);
  const ids = shown.flatMap(({ passing }) => passing.map(({ id }) => id));
  const tests = new Set(ids.filter((id) => findings.shown.has(id))).size;
  if (uncertainty) findings.unconfirm(uncertainty);
  else if (findings.reproduction.state === 'none') findings.reproduction = { state: 'passes', tests };
}
