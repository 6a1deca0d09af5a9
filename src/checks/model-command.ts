import type { Run } from '../domain/proof/proof';
import { git } from '../git/run';
import type { Runs } from './runs';
import { NotReady } from './worktree/commands';

export interface ModelCommand {
  command: string;
  commit: string;
  /** git shows the changes since this commit as not committed, which is where a model looks for them. */
  since: string;
}

export async function runModelCommand(runs: Runs, request: ModelCommand): Promise<Run> {
  const { worktree, allowance, options } = runs;
  const { command } = request;
  await worktree.moveTo(request.commit);
  const suite = options.checks.suites.find(({ kind }) => kind === 'test');
  // A command such as grep works where the tests would not.
  const variables = await (suite && worktree.prepare(suite))?.catch((error: unknown) => {
    if (!(error instanceof NotReady)) throw error;
    return undefined;
  });
  await git(options.root, ['reset', '-q', '--soft', request.since]);
  await git(options.root, ['reset', '-q', '--intent-to-add']);
  const { run } = await worktree.commands.run({
    purpose: 'model',
    command,
    folder: '',
    variables,
    milliseconds: allowance,
  });
  return run;
}
