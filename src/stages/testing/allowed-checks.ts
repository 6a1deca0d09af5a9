import { NeedsInput } from '../../agent/needs-input';
import type { CheckSet } from '../../domain/proof/checks';
import { failure } from '../../domain/problem';
import type { ModelFreeContext } from '../stage';
import { checksFor, checksOf, notYetAllowed } from './proving';

/** With no suite the user is shown none of the configuration, so none of it may take effect. */
const onlyShown = (checks: CheckSet): CheckSet =>
  checks.suites.length > 0 ? checks : { suites: [], setUp: [], builds: [], copy: [], sandbox: [] };

/** For a tool: the checks of these paths. The step stops to ask if the user has not allowed their commands yet. */
export async function allowedChecks(context: ModelFreeContext, paths: string[]): Promise<CheckSet> {
  const checks = await checksOf(context);
  const requestedCommands = notYetAllowed(context, checks, paths);
  if (requestedCommands.length === 0) return onlyShown(checksFor(checks, paths));
  if (context.job.work.commandsRefused)
    throw failure('The author did not allow the project’s commands to run.');
  throw new NeedsInput('commands', { checks, requestedCommands });
}
