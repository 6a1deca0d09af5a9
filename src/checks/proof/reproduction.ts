import type { Reproduction, TestResult } from '../../domain/proof';
import { bySuite } from '../suites';
import { compare, keyOf, statesIn, type Comparison } from './compare';
import { COMMAND, failedIn, hangOf, isHang, isWholeFile, resultsOf } from './results';

/** Runs the reproduction's files with the change. Returns how many of its tests pass, and one that did not run. */
export async function runReproduction(
  comparison: Comparison,
  reproduction: Reproduction,
): Promise<{ passed: number; missing?: string }> {
  const { runs, evidence, base, head } = comparison;
  const groups = bySuite(runs.options.checks, reproduction.paths);
  let passed = 0;
  let missing: string | undefined;
  const judged = new Set<TestResult>();

  for (const [suite, files] of groups) {
    const selection = { suite, files };
    const failed = await runs.cached(reproduction.commit, selection);
    if (failed) runs.note(failed, 'base');
    const wanted = reproduction.tests.filter(
      (test) => groups.size === 1 || !test.path || files.some((file) => file.startsWith(test.path ?? '')),
    );
    // A run that hung or did not load says nothing of how long the file's other tests take.
    const isTimed = failed && !wanted.some((test) => isWholeFile(test) || test.id === COMMAND);
    const old = isTimed
      ? failed
      : await runs.baseline(
          base,
          selection,
          wanted.some(isHang) && reproduction.source === 'existing' ? 0 : undefined,
        );
    const run = await runs.run(
      head,
      selection,
      'change',
      old && old.ending !== 'timed-out' ? old.milliseconds : 0,
    );
    const stateNow = statesIn(run);
    const stateOnBase = statesIn(isTimed ? undefined : old);
    const results = resultsOf(run);
    const except = new Set<string>();

    for (const shown of wanted) {
      judged.add(shown);
      let tests = [shown];
      if (suite.runner === 'other') tests = [{ ...shown, id: COMMAND }];
      else if ((isWholeFile(shown) || shown.id === COMMAND) && run.ending !== 'timed-out') {
        // What failed as a whole is now known test by test; those that the base does not have are the reproduction.
        const own = results.filter(
          (test) => !shown.path || !files.includes(shown.path) || test.path === shown.path,
        );
        const added = own.filter(
          (test) =>
            reproduction.source === 'existing' || ['not-run', 'timed-out'].includes(stateOnBase(test)),
        );
        tests =
          added.length > 0
            ? added
            : own.length > 0
              ? own.filter((test) => stateOnBase(test) === 'passed')
              : tests;
      }
      for (const test of tests) {
        except.add(test.id);
        const stopper =
          failedIn(run).find((one) => one.id === test.id) ??
          failedIn(run).find((one) => isWholeFile(one) || (one.id === COMMAND && !run.tests?.length));
        const state = stateNow(test);
        const after = state === 'not-run' && stopper ? 'failed' : state;
        const message =
          after === 'timed-out'
            ? hangOf(run, test.name).message
            : after === 'failed'
              ? stopper?.message
              : shown.message;
        evidence.add(
          keyOf(selection, test.id),
          { ...test, message },
          { before: isHang(shown) ? 'timed-out' : 'failed', after, part: 'reproduction' },
        );
        if (after === 'passed') passed += 1;
        else if (after === 'failed' || after === 'timed-out') {
          evidence.blame(
            `"${test.name}", which shows the issue, ${after === 'failed' ? 'still fails' : 'timed out'}.`,
            { ...test, message },
          );
        } else
          missing ??= `"${test.name}", which shows the issue, ${after === 'skipped' ? 'was skipped' : 'did not run'}.`;
      }
    }
    if (evidence.faults.length > 0) break;
    await compare(comparison, selection, run, except);
  }
  const unjudged = reproduction.tests.find((test) => !judged.has(test));
  return {
    passed,
    missing: missing ?? (unjudged && `"${unjudged.name}", which shows the issue, did not run.`),
  };
}
