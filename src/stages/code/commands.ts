import type { Note } from '../../domain/outcome';
import { scopeOf } from '../../domain/tasks';
import { changedPaths, commitPathsFrom } from '../../git/changes';
import { keepCommit, snapshotTree } from '../../git/commits';
import { checksFor, checksOf } from '../shared/proving';
import { isTest } from '../shared/related-tests';
import type { Sources } from '../shared/sources';
import { textFilesAmong } from '../shared/text-files';
import type { ModelFreeContext, StageContext } from '../stage';
import type { FailedTest } from './broken-tests';

const TOLD_OUTPUT = 1500;
const MOST_FAILURES = 5;

/** Runs the commands that were approved with the plan, and returns the commit that holds what they wrote. */
export async function runPlannedCommands(context: ModelFreeContext, start: string): Promise<string> {
  const { job, root, worktree, notice } = context;
  let head = start;
  for (const { purpose, command } of job.work.plan?.commands ?? []) {
    const run = await context.prover(await checksOf(context)).runCommand(head, command);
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
        // A formatter let loose on the whole project would bury the fix.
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

/** Runs the test files that the coder named after its edits, and returns what failed. */
export async function runRequestedTests(
  context: StageContext,
  sources: Sources,
  reply: string,
  head: string,
): Promise<{ notes: Note[]; tests: FailedTest[] }> {
  const named = [...reply.matchAll(/^<test>(.+)<\/test>[ \t]*$/gm)].flatMap(
    (match) => sources.resolve(match[1]?.trim() ?? '') ?? [],
  );
  const files = named.filter(isTest);
  if (files.length === 0) return { notes: [], tests: [] };
  const prover = context.prover(checksFor(await checksOf(context), scopeOf(context.job.work)));
  const runs = (await prover.ready(head)) ? [] : await prover.runTests(head, files);
  const notes = runs
    .filter(({ ending }) => ending !== 'passed')
    .flatMap(({ tests = [], output, ending }) => {
      const failed = tests.filter(({ status }) => status === 'failed').slice(0, MOST_FAILURES);
      return failed.length > 0
        ? failed.map(({ name, message = '' }) => `${name} fails:\n${message}`)
        : [`The run ${ending}:\n${output.slice(-TOLD_OUTPUT)}`];
    })
    .map((text): Note => ({ from: 'tests', text }));
  return {
    notes,
    tests: runs.flatMap(({ tests = [] }) => tests).filter(({ status }) => status === 'failed'),
  };
}
