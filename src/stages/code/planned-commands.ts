import { scopeOf } from '../../domain/job/tasks';
import { changedPaths, commitPathsFrom } from '../../git/changes';
import { keepCommit, snapshotTree } from '../../git/commits';
import { checksOf } from '../testing/proving';
import { approvedCommandProver } from '../testing/sandboxing';
import { textFilesAmong } from '../prompts/text-files';
import type { ModelFreeContext } from '../stage';

/** Runs the commands that were approved with the plan, and returns the commit that contains what they wrote. */
export async function runPlannedCommands(context: ModelFreeContext, start: string): Promise<string> {
  const { job, root, worktree, notice } = context;
  let head = start;
  for (const { purpose, command } of job.work.plan?.commands ?? []) {
    const run = await approvedCommandProver(context, await checksOf(context)).runCommand(head, command);
    if (run.ending !== 'passed') {
      notice(
        `"${command}" did not succeed (${run.ending}), so nothing that it wrote was kept. ${run.output.slice(-300)}`,
      );
      continue;
    }
    const tree = await snapshotTree(worktree.folder);
    const written = await changedPaths(root, head, tree);
    const paths = (await textFilesAmong(root, [head, tree], written)).filter(
      (path) =>
        // A formatter run on the whole project would bury the fix.
        (purpose !== 'format' || scopeOf(job.work).includes(path)) &&
        !job.work.reproduction?.paths.includes(path),
    );
    if (paths.length < written.length)
      notice(
        `${written.length - paths.length} of the files that "${command}" wrote were left out of the change.`,
      );
    if (paths.length === 0) continue;
    head = await commitPathsFrom(root, head, tree, paths, `Run the plan’s ${purpose} command`);
    await keepCommit(root, job.id, head);
  }
  return head;
}
