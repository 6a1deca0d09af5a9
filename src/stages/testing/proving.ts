import { commandsToAllow, detectChecks } from '../../checks/detect';
import type { Prover } from '../../checks/prover';
import { affectedSuites } from '../../checks/suites';
import type { CheckSet } from '../../domain/proof/checks';
import type { Run } from '../../domain/proof/proof';
import { NO_PERMISSION } from '../../domain/proof/verdict';
import type { ModelFreeContext, StageResult } from '../stage';
import { proverFor } from './sandboxing';

export const checksOf = async ({ job, root }: ModelFreeContext): Promise<CheckSet> =>
  job.work.checks ?? detectChecks(root, job.base.commit, { testCommand: job.testCommand });

/** Only the suites whose commands are asked about for these paths, so that a model's choice of file runs no other. */
export const checksFor = (checks: CheckSet, paths: string[]): CheckSet => ({
  ...checks,
  suites: affectedSuites(checks, paths),
});

export const notYetAllowed = ({ isAllowed }: ModelFreeContext, checks: CheckSet, paths: string[]) =>
  commandsToAllow(checks, paths).filter((command) => !isAllowed(command));

/** Puts the worktree on `commit`, and says so if that saved manual changes. */
export async function prepareWorktree(
  { worktree, activity, notice }: ModelFreeContext,
  commit: string,
): Promise<void> {
  activity('Preparing the worktree');
  const saved = await worktree.moveTo(commit);
  if (saved) notice(`Manual changes in the worktree were saved. To see them, run "git show ${saved}".`);
}

/**
 * Runs `work` if the project has checks for these paths and the user has allowed their commands; asks if they have not
 * been asked; else gives `without` the reason. The worktree ends on the job's change, with no artefact of a run.
 */
export async function withProver(
  context: ModelFreeContext,
  paths: string[],
  work: (prover: Prover, checks: CheckSet, runs: Run[]) => Promise<StageResult>,
  without: (reason: string) => StageResult,
): Promise<StageResult> {
  const { job, worktree } = context;
  const checks = await checksOf(context);
  if (checks.suites.length === 0)
    return without('No tests were found. Name their command in .fixwright.json.');
  const requestedCommands = notYetAllowed(context, checks, paths);
  if (requestedCommands.length > 0) {
    if (job.work.commandsRefused) return without(NO_PERMISSION);
    return { outcome: { kind: 'needs-input', need: 'commands' }, work: { checks, requestedCommands } };
  }
  await prepareWorktree(context, job.work.head);
  const allowed = checksFor(checks, paths);
  const runs: Run[] = [];
  const result = await work(await proverFor(context, allowed, (run) => runs.push(run)), allowed, runs);
  await worktree.restore(result.work.head ?? job.work.head);
  return { ...result, work: { checks, ...result.work } };
}
