import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Suite } from '../domain/checks';
import type { Run, TestResult } from '../domain/proof';
import { lineOf } from './detect/command-line';
import { plainLines, type OutputCleaner } from './process/output';
import type { Invocation, Reported } from './runners/reader';
import { RUNNERS } from './runners/runners';
import { inFolder } from './tree';
import { SCRATCH } from './worktree/commands';
import { remove } from './worktree/links';
import type { Runnable } from './worktree/runnable';

/** A suite, or only these files of it. */
export interface Selection {
  suite: Suite;
  files?: string[] | undefined;
  /** Only tests with one of these words in their names are needed. A runner that cannot filter runs them all. */
  names?: string[] | undefined;
}

const KEPT_MESSAGE = 2000;
const FOREIGN_FRAME =
  /^\s*(at|❯) .*(node_modules|node:|<anonymous>\)$)|^\s*at (\/rustc\/|java\.|jdk\.|sun\.|org\.(junit|apache\.maven|gradle)|worker\.org)/;

const relativeTo = (folder: string, file: string) =>
  path.posix.relative(`/${folder}`, `/${file}`).replace(/^(?!\.\.\/)/, './');

/** Globs are expanded as a script's shell would. That of Windows does not, and takes only 8,191 characters. */
function expand(suite: Suite, paths: readonly string[]): string[] {
  if (process.platform === 'win32') return suite.targets;
  return suite.targets.flatMap((target) => {
    if (!target.includes('*')) return [target];
    const isMatch = picomatch(inFolder(suite.folder, target));
    const matches = paths.filter((file) => isMatch(file));
    return matches.length > 0 ? matches.map((file) => relativeTo(suite.folder, file)) : [target];
  });
}

/** A result for a whole file has the file's path as its id. */
function identify(reported: Reported[], cleaner: OutputCleaner): TestResult[] {
  const seen = new Map<string, number>();
  return reported.map(({ path: file, name, status, message = '' }) => {
    const shown = name && cleaner.clean(name, KEPT_MESSAGE);
    const id = [file, shown].filter(Boolean).join('::');
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    const lines = status === 'failed' ? cleaner.plain(message).split('\n') : [];
    const text = cleaner.clean(lines.filter((line) => !FOREIGN_FRAME.test(line)).join('\n'), KEPT_MESSAGE);
    return {
      id: count > 1 ? `${id} #${count}` : id,
      name: shown ?? id,
      ...(file && { path: file }),
      status,
      ...(text && { message: text }),
    };
  });
}

/** Runs a selection on the commit that the worktree stands on, and reads the runner's report. */
export async function runSuite(
  worktree: Runnable,
  root: string,
  { suite, files, names }: Selection,
  { milliseconds, dry = false }: { milliseconds: number; dry?: boolean },
): Promise<Run> {
  const { commands, paths } = worktree;
  const order = {
    purpose: suite.kind,
    folder: suite.folder,
    variables: await worktree.prepare(suite),
    milliseconds,
  };
  try {
    const failedBuild = await worktree.build(suite, order.variables, files);
    if (failedBuild) return failedBuild;
    if (suite.runner === 'other') return (await commands.run({ ...order, command: suite.command })).run;

    const runner = RUNNERS[suite.runner];
    const reports = `${SCRATCH}/reports`;
    await remove(path.join(root, reports));
    await mkdir(path.join(root, reports), { recursive: true });
    const invocation: Invocation = {
      suite,
      root,
      paths,
      files: files?.map((file) => relativeTo(suite.folder, file)),
      names,
      targets: expand(suite, paths),
      reports: relativeTo(suite.folder, reports),
      dry,
    };
    const command = await runner.command(invocation);
    const chosen = command.filter(
      (word) =>
        suite.words.includes(word) ||
        /^(-run=|--tests?=|-Dtest=|\.\/(?!\.fixwright)|[\w:-]*:test$)/.test(word),
    );
    const shown = files ? lineOf(chosen) : suite.command;
    const { run, printed } = await commands.run({
      ...order,
      command,
      shown,
      display: runner.display,
      quiet: dry,
    });
    const reported = dry ? undefined : await runner.read(invocation, plainLines(printed));
    return reported ? { ...run, tests: identify(reported, commands.cleaner) } : run;
  } finally {
    await worktree.tidy();
  }
}
