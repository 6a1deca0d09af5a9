import path from 'node:path';
import { detectChecks } from '../checks/detect';
import { resultsOf } from '../checks/proof/results';
import { Prover } from '../checks/prover';
import { failure } from '../domain/problem';
import type { Run, TestResult } from '../domain/proof/proof';
import { listed } from '../domain/text';
import { Worktree } from '../git/worktree';
import type { Case } from './case';
import type { CaseRepository } from './scratch';

/** For a run with the real fix, which does not hang, and for any run when no fix is known to time. */
const SECONDS = { withFix: 600, unknown: 120 };
const NAMED_FAILURES = 3;

export interface JudgeContext {
  trialCase: Case;
  scratch: CaseRepository;
  stateFolder: string;
  signal: AbortSignal;
}

/** What a change must pass: these tests besides any that the case names, within this time. */
export interface PassCriteria {
  required: string[];
  seconds: number;
}

export interface CaseVerdict {
  passed: boolean;
  reason: string;
  runs: Run[];
}

/** Runs the judging tests on `commit`, with the commands of the scratch repository's own first commit. */
async function runJudge(
  { trialCase, scratch, stateFolder, signal }: JudgeContext,
  commit: string,
  seconds: number,
): Promise<Run[]> {
  const checks = await detectChecks(scratch.folder, 'HEAD');
  const worktree = new Worktree(scratch.folder, path.join(stateFolder, 'judge'), {
    id: 'judge',
    branch: 'judge',
  });
  const prover = new Prover({
    checks: { ...checks, timeLimitSeconds: checks.timeLimitSeconds ?? seconds },
    checkout: scratch.folder,
    worktree,
    stateFolder,
    signal,
    onActivity: () => undefined,
    onRun: () => undefined,
  });
  try {
    const runs = await prover.runTests(await scratch.withJudge(commit), Object.keys(trialCase.judge));
    if (runs.length > 0) return runs;
    throw failure('No test command runs the judging tests. Name one with --test-command.');
  } finally {
    await worktree.remove();
  }
}

/** A command that writes no report counts as one test. */
const testsIn = (runs: Run[]): TestResult[] =>
  runs.flatMap((run) =>
    run.tests
      ? resultsOf(run)
      : { id: run.command, name: run.command, status: run.ending === 'passed' ? 'passed' : 'failed' },
  );
const passedIn = (runs: Run[]) => testsIn(runs).flatMap(({ id, status }) => (status === 'passed' ? id : []));
const isNamed = (test: TestResult, name: string) => [test.id, test.name, test.path].includes(name);
const tailOf = (runs: Run[]) => (runs.at(-1)?.output ?? '').slice(-300).trim();

/**
 * Throws if the judging tests cannot tell a fix from none.
 * It leaves the answer in the scratch repository, which must be filled again afterwards.
 */
export async function calibrate(context: JudgeContext): Promise<PassCriteria> {
  const { base, standard } = context.trialCase;
  const runOn = async (commit: string, seconds: number) => {
    await context.scratch.fill(commit);
    return runJudge(context, 'HEAD', seconds);
  };
  if (standard.kind === 'all') return { required: [], seconds: SECONDS.unknown };
  if (standard.kind === 'named') {
    const before = await runOn(base, SECONDS.unknown);
    if (verdictOn(context.trialCase, [], before).passed)
      throw failure('The judging tests pass without a fix.');
    return { required: passedIn(before), seconds: SECONDS.unknown };
  }
  const after = await runOn(standard.commit, SECONDS.withFix);
  const slowest = Math.max(...after.map(({ milliseconds }) => milliseconds)) / 1000;
  // With room for a busy machine.
  const seconds = Math.min(20 + 5 * slowest, SECONDS.withFix);
  const [required, already] = [passedIn(after), new Set(passedIn(await runOn(base, seconds)))];
  if (required.some((id) => !already.has(id))) return { required, seconds };
  throw failure(
    required.length > 0
      ? 'None of its tests fails without the real fix and passes with it.'
      : `Its tests do not pass even with the real fix: ${tailOf(after)}`,
  );
}

function verdictOn({ standard }: Case, required: string[], runs: Run[]): CaseVerdict {
  const tests = testsIn(runs);
  const passed = new Set(passedIn(runs));
  const unmet = (chosen: TestResult[], name: string) => {
    const failed = chosen.filter(({ status }) => status === 'failed').map(({ id }) => id);
    return failed.length > 0 || chosen.some(({ id }) => passed.has(id)) ? failed : [name];
  };
  const hasReport = runs.every((run) => run.tests);
  const named =
    standard.kind === 'named' && hasReport
      ? standard.names.flatMap((name) =>
          unmet(
            tests.filter((test) => isNamed(test, name)),
            name,
          ),
        )
      : standard.kind === 'as-fixed'
        ? []
        : unmet(tests, 'any test');
  const missing = [...new Set([...named, ...required.filter((id) => !passed.has(id))])];
  if (runs.some(({ ending }) => ending === 'timed-out'))
    return {
      passed: false,
      reason: 'The judging tests did not finish. If they are just slow, raise --time-limit.',
      runs,
    };
  if (missing.length === 0) return { passed: true, reason: 'The judging tests pass.', runs };
  return { passed: false, reason: `It does not pass ${listed(missing, NAMED_FAILURES)}.`, runs };
}

export async function judge(
  context: JudgeContext,
  { required, seconds }: PassCriteria,
  commit: string,
): Promise<CaseVerdict> {
  return verdictOn(context.trialCase, required, await runJudge(context, commit, seconds));
}
