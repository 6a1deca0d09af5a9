import { roleOf } from '../../codebase/rank/roles';
import type { Proof, Reproduction } from '../../domain/proof';
import { changedPaths } from '../../git/changes';
import { keepEnds } from '../process/output';
import type { Runs } from '../runs';
import { affectedSuites, bySuite, runsFile } from '../suites';
import { isTestFile } from '../tree';
import { NotReady } from '../worktree/commands';
import { runAndCompare, type Comparison } from './compare';
import { Evidence, type Failure } from './evidence';
import { layOver } from './lay-over';
import { runOldTests } from './old-tests';
import { withRemedy } from './remedy';
import { runReproduction } from './reproduction';
import { commandOf } from './results';
import { runStaticCheck } from './static-checks';
import { weakenedTests } from './weakening';

export interface ProofRequest {
  base: string;
  head: string;
  reproduction?: Reproduction | undefined;
  /** From the symbol graph, best first. */
  relatedTests: string[];
  fullSuite: boolean;
}

type Verdict = Pick<Proof, 'result' | 'reason'>;

const MOST_RELATED = 20;
const CANNOT_LOAD = /Cannot find (module|package)|ModuleNotFoundError|No module named/;

const tests = (count: number) => (count === 1 ? '1 test passes' : `${count} tests pass`);

function failedVerdict({ faults: [first, ...others] }: Evidence): Verdict | undefined {
  return (
    first && {
      result: 'failed',
      reason:
        others.length > 0
          ? `${first.reason} There ${others.length === 1 ? 'is 1 more failure' : `are ${others.length} more failures`}.`
          : first.reason,
    }
  );
}

function doubtfulVerdict({ doubts: [first, ...others] }: Evidence): Verdict | undefined {
  if (!first) return undefined;
  const more = others.length > 0 ? ` The same goes for ${others.length} more.` : '';
  return { result: 'unverified', reason: `${first}${more} Check that this is meant.` };
}

/** The cheapest and most telling runs come first, and the first that shows a fault is the last. */
async function gather(
  comparison: Comparison,
  { reproduction, relatedTests }: ProofRequest,
  changed: string[],
): Promise<Verdict> {
  const { runs, evidence, base, head, unexplained } = comparison;
  const { checks } = runs.options;
  const suites = affectedSuites(checks, [...changed, ...(reproduction?.paths ?? [])]);
  if (suites.length > 0) await runs.worktree.moveTo(head);

  const shown = reproduction ? await runReproduction(comparison, reproduction) : { passed: 0 };
  const { paths } = await runs.tree(head);
  const related = relatedTests.filter((path) => paths.has(path) && !reproduction?.paths.includes(path));
  const ranWhole = [...bySuite(checks, reproduction?.paths ?? []).keys()].filter(
    (suite) => suite.runner === 'other',
  );
  const selections = [
    ...[...bySuite(checks, related.slice(0, MOST_RELATED))]
      .map(([suite, files]) => ({ suite, files: files.filter((path) => runsFile(suite, path)) }))
      .filter(({ suite, files }) => suites.includes(suite) && suite.runner !== 'other' && files.length > 0),
    ...suites
      .filter((suite) => suite.kind === 'test' && !ranWhole.includes(suite))
      .map((suite) => ({ suite })),
  ];
  for (const selection of selections) {
    if (evidence.faults.length === 0) await runAndCompare(comparison, selection);
  }
  for (const suite of suites.filter(({ kind }) => kind !== 'test')) {
    if (evidence.faults.length === 0) await runStaticCheck(comparison, suite, reproduction?.commit ?? base);
  }
  if (evidence.faults.length === 0 && evidence.doubts.size === 0) {
    const edited = changed.filter((path) => isTestFile(path) && !reproduction?.paths.includes(path));
    await runOldTests(comparison, [...selections, ...ranWhole.map((suite) => ({ suite }))], edited);
  }

  for (const run of unexplained) {
    const reason = `\`${commandOf(run)}\` fails without naming a failing test, as it does on the base.`;
    const neverGotToTests =
      !run.tests?.length &&
      !suites.some((suite) => suite.runner === 'other' && suite.command === run.command);
    if (neverGotToTests || CANNOT_LOAD.test(run.output))
      evidence.gaps.unshift(`Environment not ready: ${reason}\n${keepEnds(run.output, 400)}`);
    else if (shown.passed === 0 && evidence.passed <= (run.tests?.length ?? 0))
      evidence.blame(reason, { message: run.output });
    // Where nothing passed, this is the result itself.
    if (evidence.passed > 0) evidence.caveats.add(reason);
  }
  const failed = failedVerdict(evidence);
  if (failed) return failed;
  if (shown.missing) return { result: 'unverified', reason: shown.missing };
  const doubtful = doubtfulVerdict(evidence);
  if (doubtful) return doubtful;
  if (shown.passed > 0) {
    const subject =
      shown.passed === 1
        ? 'The test that shows the issue fails'
        : `The ${shown.passed} tests that show the issue fail`;
    return {
      result: 'proven',
      reason: `${subject} on the base and ${shown.passed === 1 ? 'passes' : 'pass'} with the change. Nothing that ran is broken by it.`,
    };
  }
  if (evidence.passed > 0)
    return { result: 'tests-pass', reason: `${tests(evidence.passed)}, but no test reproduces the issue.` };
  const why =
    selections.length > 0
      ? 'Every test that ran fails on the base too.'
      : 'No test command was found for the changed files. Name one in .fixwright.json.';
  return { result: 'unverified', reason: evidence.gaps[0] ?? why };
}

export async function prove(
  runs: Runs,
  request: ProofRequest,
): Promise<{ proof: Proof; failures: Failure[] }> {
  const { base, reproduction } = request;
  const { checkout } = runs.options;
  const evidence = new Evidence();
  const changed = await changedPaths(checkout, base, request.head);
  const weakened = await weakenedTests(checkout, base, request.head, changed);
  for (const caveat of weakened) evidence.caveats.add(caveat);

  const { commit: head, laid } = reproduction
    ? await layOver(checkout, request.head, reproduction.commit, reproduction.paths)
    : { commit: request.head, laid: [] };
  for (const path of laid)
    evidence.caveats.add(`The change lacks or alters the test in ${path}, so it was run as first written.`);
  // Rust keeps tests in source files, where only the diff tells that they were touched.
  const mayLoseTests =
    weakened.length > 0 ||
    changed.some((path) => ['test', 'config'].includes(roleOf(path)) && !reproduction?.paths.includes(path));

  const verdict = await gather(
    { runs, evidence, base, head, mayLoseTests, unexplained: [] },
    request,
    changed,
  ).catch((error: unknown): Verdict => {
    if (!(error instanceof NotReady)) throw error;
    return (
      failedVerdict(evidence) ?? { result: 'unverified', reason: `Environment not ready: ${error.message}` }
    );
  });
  const isNotReady = verdict.reason.startsWith('Environment not ready');
  const proof: Proof = {
    result: verdict.result,
    reason: isNotReady ? await withRemedy(checkout, verdict.reason) : verdict.reason,
    tree: (await runs.tree(request.head)).hash,
    ...evidence.summary(),
    caveats: [...evidence.caveats].filter((caveat) => caveat !== verdict.reason),
    runs: runs.record.map(({ run: { id, purpose, command, folder, ending, milliseconds }, on }) => ({
      id,
      purpose,
      command,
      folder,
      ending,
      milliseconds,
      on,
    })),
  };
  return { proof, failures: evidence.failures };
}
