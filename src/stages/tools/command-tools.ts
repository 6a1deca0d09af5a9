import type { Tool } from '../../agent/tool';
import { runTool, type CommandResult } from '../../agent/tools/run';
import { testTool } from '../../agent/tools/test';
import type { Workspace } from '../../agent/workspace';
import type { CheckSet } from '../../domain/proof/checks';
import { failure } from '../../domain/problem';
import type { Run } from '../../domain/proof/proof';
import { scopeOf, tasksOf } from '../../domain/job/tasks';
import { listed } from '../../domain/text';
import { changedPaths, patchBetween } from '../../git/changes';
import { git } from '../../git/run';
import { snapshotCheckout } from '../../git/snapshot';
import { listTree } from '../../git/trees';
import type { ModelFreeContext } from '../stage';
import { allowedChecks } from '../testing/allowed-checks';
import { installsPackages, permissionFor } from './permission';
import { isTest, relatedTests } from '../testing/related-tests';
import {
  approvedCommandProver,
  proverFor,
  sandboxFor,
  USUAL_MILLISECONDS_PER_FILE,
} from '../testing/sandboxing';

const NEAREST_TESTS = 3;

export interface CommandOptions {
  workspace: Workspace;
  keepsChanges: boolean;
  /** Only a step that has this may run approved commands. It is told what they wrote. */
  onApproved?(paths: string[]): void;
  /** A remark for the model on the files that a command changed. */
  remarkOn?(paths: string[]): string | undefined;
  onTested?(runs: Run[]): Promise<void>;
}

async function nearestTests({ job, root, codebase }: ModelFreeContext, { commit }: Workspace) {
  const paths = await listTree(root, commit);
  const changed = await changedPaths(root, job.base.commit, commit);
  const planned = tasksOf(job).flatMap(({ files }) => files);
  const related = await relatedTests(codebase, paths.keys(), planned);
  const nearest = related.slice(0, Math.max(NEAREST_TESTS, 2 * planned.length));
  const own = [...(job.work.reproduction?.paths ?? []), ...changed.filter(isTest)];
  return [...new Set([...own, ...nearest])].filter((path) => paths.has(path));
}

async function runTests(
  context: ModelFreeContext,
  { workspace }: CommandOptions,
  named: string[],
): Promise<Run[]> {
  const known = await listTree(context.root, workspace.commit);
  const missing = named.filter((path) => !known.has(path));
  if (missing.length > 0) throw failure(`No test ran: ${listed(missing)} is not a file. Name test files.`);
  const files = named.length > 0 ? named : await nearestTests(context, workspace);
  if (files.length === 0) throw failure('No test ran: none is known to reach the change. Name test files.');
  const checks = await allowedChecks(context, [...scopeOf(context.job.work), ...files]);
  const prover = await proverFor(context, checks);
  const runs = await prover.runTests(workspace.commit, files, USUAL_MILLISECONDS_PER_FILE);
  if (runs.length === 0) throw failure(`No test ran: no test command of the project runs ${listed(files)}.`);
  return runs;
}

/** In a tree of its own. Only what git does not ignore comes back, so nothing else can sway a proof. */
async function runApart(
  context: ModelFreeContext,
  options: CommandOptions,
  checks: CheckSet,
  command: string,
) {
  const { job, root, provers, foundSandbox } = context;
  const objects = await git(root, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  return provers.inScratch('model', { checks, ...foundSandbox }, async (prover, { folder }) => {
    const run = await prover.runModelCommand({
      command,
      commit: options.workspace.commit,
      since: job.base.commit,
    });
    // A large untracked file would otherwise stay in the user's repository for good.
    await git(folder, ['reset', '-q', options.workspace.commit]);
    return { run, files: options.keepsChanges ? await snapshotCheckout(folder, objects) : undefined };
  });
}

/** In the job's worktree, whose tests need what it installs. */
async function runApproved(
  context: ModelFreeContext,
  { workspace }: CommandOptions,
  checks: CheckSet,
  command: string,
) {
  const run = await approvedCommandProver(context, checks).runCommand(workspace.commit, command);
  const files = await snapshotCheckout(workspace.folder);
  // Other languages' packages are kept where every tree finds them.
  if (
    run.ending === 'passed' &&
    installsPackages(command) &&
    checks.suites.some(({ language }) => language === 'python')
  )
    await context.provers.inScratch('model', { checks, ...context.foundSandbox }, (prover) =>
      prover.runCommand(workspace.commit, command),
    );
  return { run, files };
}

/** `run` and `test`; none if the user has refused the project's commands. */
export function commandTools(context: ModelFreeContext, options: CommandOptions): Tool[] {
  const { job, root } = context;
  const { workspace, keepsChanges } = options;
  if (job.work.commandsRefused) return [];
  const permit = permissionFor(context);

  async function run(command: string): Promise<CommandResult> {
    const planned = options.onApproved && job.work.plan?.commands.find((one) => one.command === command);
    const installs = installsPackages(command);
    if (installs && !options.onApproved) throw failure('Only the coder may install packages.');
    const checks = await allowedChecks(context, scopeOf(job.work));
    const { state } = await sandboxFor(context, checks);
    if (!planned && (installs || state === 'off'))
      permit({ command, need: installs ? 'network' : 'unsandboxed' });

    const isApproved = planned !== undefined || installs;
    const before = workspace.commit;
    const { run: done, files } = await (isApproved ? runApproved : runApart)(
      context,
      options,
      checks,
      command,
    );
    if (!files) return { run: done };
    const written = await changedPaths(root, before, files.tree);
    // A formatter run on the whole project would bury the fix.
    const paths = written.filter((path) => planned?.purpose !== 'format' || scopeOf(job.work).includes(path));
    if (paths.length > 0) await workspace.take(files.tree, paths);
    if (isApproved) options.onApproved?.(paths);
    const tooLarge = files.leftOut.map(({ path }) => path);
    const dropped = tooLarge.length > 0 && `${listed(tooLarge)} was not kept: it is too large, or installed.`;
    const remark = [options.remarkOn?.(paths), dropped].filter(Boolean).join(' ');
    return {
      run: done,
      remark,
      changed: { paths, diff: await patchBetween(root, before, workspace.commit, {}) },
    };
  }

  // A run may leave the worktree on another commit, or with files of its own.
  const thenReturn = <Result>(work: Promise<Result>) =>
    work.finally(() => (context.signal.aborted ? undefined : workspace.goTo(workspace.commit)));
  const test = async (paths: string[]) => {
    const runs = await runTests(context, options, paths);
    await options.onTested?.(runs);
    return runs;
  };
  return [
    runTool({ keepsChanges, run: (command) => thenReturn(run(command)) }),
    ...(job.work.checks?.suites.length ? [testTool((paths) => thenReturn(test(paths)))] : []),
  ];
}
