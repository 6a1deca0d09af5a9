import type { Prover } from '../../checks/prover';
import { testFilesOf } from '../../checks/suites';
import type { CheckSet } from '../../domain/proof/checks';
import type { SandboxState } from '../../domain/job/permission';
import { ProblemError } from '../../domain/problem';
import type { Run } from '../../domain/proof/proof';
import { tasksOf } from '../../domain/job/tasks';
import { listTree } from '../../git/trees';
import type { ModelFreeContext } from '../stage';
import { relatedTests } from './related-tests';

const FILES_TO_TRY = 2;
export const USUAL_MILLISECONDS_PER_FILE = 40_000;

const proverWith = (
  { provers, worktree, foundSandbox }: ModelFreeContext,
  checks: CheckSet,
  isSandboxed: boolean,
  onRun?: (run: Run) => void,
): Prover =>
  provers.inWorktree({
    checks,
    sandbox: isSandboxed ? foundSandbox.sandbox : undefined,
    worktree: { folder: worktree.folder, moveTo: (commit) => worktree.visit(commit) },
    onRun,
  });

const tryFiles = (prover: Prover, commit: string, files: string[]) =>
  prover.runTests(commit, files, USUAL_MILLISECONDS_PER_FILE).catch((error: unknown): Run[] => {
    if (error instanceof ProblemError) return [];
    throw error;
  });

/** The tests that passed, by id; for a run that reports none, its command. */
const passedIn = (runs: Run[]) =>
  runs.flatMap(({ tests, ending, command }) =>
    tests
      ? tests.flatMap(({ id, status }) => (status === 'passed' ? id : []))
      : ending === 'passed'
        ? command
        : [],
  );

/** A test of these files that passes on the base only outside the sandbox, as one that needs a database does. */
export async function passesOnlyOutside(
  context: ModelFreeContext,
  checks: CheckSet,
  files: string[],
): Promise<string | undefined> {
  const base = context.job.base.commit;
  const inside = await tryFiles(proverWith(context, checks, true), base, files);
  const isClean = ({ ending, tests = [] }: Run) =>
    ending === 'passed' && tests.every(({ status }) => status === 'passed');
  if (inside.length > 0 && inside.every(isClean)) return undefined;
  const outside = await context.provers.inScratch('clean', { checks }, (prover) =>
    tryFiles(prover, base, files),
  );
  const passed = new Set(passedIn(inside));
  return passedIn(outside).find((id) => !passed.has(id));
}

/** Some tests of each suite, those nearest to the plan first. */
async function filesToTry({ job, root, codebase }: ModelFreeContext, checks: CheckSet): Promise<string[]> {
  const paths = [...(await listTree(root, job.base.commit)).keys()];
  const planned = tasksOf(job).flatMap(({ files }) => files);
  const ordered = new Set([...(await relatedTests(codebase, paths, planned)), ...paths]);
  const suites = checks.suites.filter(({ kind }) => kind === 'test').slice(0, FILES_TO_TRY);
  return suites.flatMap((suite) => testFilesOf(checks, suite, ordered).slice(0, FILES_TO_TRY));
}

async function decide(context: ModelFreeContext, checks: CheckSet): Promise<SandboxState> {
  const { job, foundSandbox, activity, notice } = context;
  if (checks.sandbox.length > 0) return { state: 'configured' };
  if (!foundSandbox.sandbox) return { state: 'off', reason: foundSandbox.missing };
  const earlier = job.work.sandbox;
  if (earlier?.state === 'on' || earlier?.state === 'partial') return earlier;

  activity('Trying the tests in the sandbox');
  const files = await filesToTry(context, checks);
  const test = files.length > 0 ? await passesOnlyOutside(context, checks, files) : undefined;
  if (!test) return { state: 'on' };
  const reason = `The tests run outside the sandbox, because "${test}" passes only there.`;
  notice(reason);
  return { state: 'partial', reason };
}

/** Where the job's commands run. It is decided once, on the base. The worktree may be left on that. */
export async function sandboxFor(context: ModelFreeContext, checks: CheckSet): Promise<SandboxState> {
  return (context.kept.sandbox ??= await decide(context, checks));
}

/** What is known without running anything, so that a plan can say that there is no sandbox. */
export function sandboxBeforeRuns({ job, foundSandbox }: ModelFreeContext): SandboxState | undefined {
  const { checks, sandbox: earlier } = job.work;
  if (checks?.sandbox.length === 0 && !foundSandbox.sandbox)
    return { state: 'off', reason: foundSandbox.missing };
  return earlier?.state === 'off' && foundSandbox.sandbox ? undefined : earlier;
}

/** A prover for the job's worktree. `checks` are allowed. */
export async function proverFor(context: ModelFreeContext, checks: CheckSet, onRun?: (run: Run) => void) {
  return proverWith(context, checks, (await sandboxFor(context, checks)).state === 'on', onRun);
}

/** For a command that a model chose and the user approved: inside, even where the tests are not. */
export const approvedCommandProver = (context: ModelFreeContext, checks: CheckSet) =>
  proverWith(context, checks, true);
