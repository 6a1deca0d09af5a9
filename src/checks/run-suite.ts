import { randomUUID } from 'node:crypto';
import picomatch from 'picomatch';
import type { Suite } from '../domain/proof/checks';
import type { Run, TestResult } from '../domain/proof/proof';
import { plainLines, type OutputCleaner } from './process/output';
import { readOther, reportFiles } from './runners/other';
import { merged } from './runners/outcomes';
import type { RunnerResult, Recording, Reported, Start } from './runners/reader';
import { runRunner } from './runners/run-runner';
import { RUNNERS } from './runners/runners';
import { namesFile } from './test-files';
import { inFolder, relativeTo } from './tree';
import { SCRATCH } from './worktree/commands';
import type { Runnable } from './worktree/runnable';

/** A suite, or only these files of it. */
export interface Selection {
  suite: Suite;
  files?: string[] | undefined;
  /** Only tests with one of these words in their names are needed. A runner that cannot filter runs them all. */
  names?: string[] | undefined;
  /** Leaves out the suite's variants. */
  isPlain?: boolean;
  coverage?: Recording;
}

const KEPT_MESSAGE = 2000;
const FOREIGN_FRAME =
  /^\s*(at|❯) .*(node_modules|node:|<anonymous>\)$)|^\s*at (\/rustc\/|java\.|jdk\.|sun\.|org\.(junit|apache\.maven|gradle)|worker\.org)/;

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
  return reported.flatMap(({ path: file, name, status, message = '', isGroup }) => {
    const shown = name && cleaner.clean(name, KEPT_MESSAGE);
    const id = [file, shown].filter(Boolean).join('::');
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    if (count > 1 && !shown) return [];
    const lines = status === 'failed' ? cleaner.plain(message).split('\n') : [];
    const text = cleaner.clean(lines.filter((line) => !FOREIGN_FRAME.test(line)).join('\n'), KEPT_MESSAGE);
    return {
      id: count > 1 ? `${id} #${count}` : id,
      name: shown ?? id,
      ...(file && { path: file }),
      status,
      ...(text && { message: text }),
      ...(isGroup && { isGroup }),
    };
  });
}

/** The suite's own run, then each variant's that is for any of the files. */
function partsOf({ suite, files, isPlain }: Selection, paths: readonly string[]) {
  const variants = (isPlain ? [] : (suite.variants ?? [])).flatMap(({ label, only, ...variant }) => {
    const other = { ...suite, ...variant };
    const own = (files ?? only)?.filter(
      (file) =>
        (!only || (only.includes(file) && paths.includes(file))) &&
        (other.targets.length === 0 || namesFile(other, file)),
    );
    return own?.length === 0 ? [] : { suite: other, files: own, label };
  });
  return [{ suite, files, label: '' }, ...variants];
}

/** Runs a selection on the commit that is checked out, and reads the runner's report. */
export async function runSuite(
  worktree: Runnable,
  root: string,
  selection: Selection,
  { milliseconds, dry = false }: { milliseconds: number; dry?: boolean },
): Promise<Run> {
  const { suite, names, coverage } = selection;
  const { commands, paths } = worktree;
  const variables = await worktree.prepare(suite);
  const request = { purpose: suite.kind, folder: suite.folder, variables, milliseconds };
  try {
    const failedBuild = await worktree.build(suite, variables, selection.files);
    if (failedBuild) return failedBuild;
    if (suite.runner === 'other') {
      const before = suite.kind === 'test' && (await reportFiles(root, suite));
      const { run, printed } = await commands.run({ ...request, command: suite.command });
      const reported = before && (await readOther({ root, suite, paths }, before, plainLines(printed)));
      return reported ? { ...run, tests: identify(reported, commands.cleaner) } : run;
    }

    let spent = 0;
    const outcomes: RunnerResult[] = [];
    for (const part of partsOf(selection, paths)) {
      if (outcomes.some(({ run }) => run.ending === 'timed-out' || run.ending === 'not-started')) break;
      const others = Object.entries(variables).filter(([name, value]) => suite.variables[name] !== value);
      const given = { ...part.suite.variables, ...Object.fromEntries(others) };
      const own = { ...request, variables: { ...given, ...coverage?.variables(given) }, quiet: dry };
      const start: Start = async (command, options) => {
        const { run, printed } = await commands.run({
          ...own,
          ...options,
          command,
          milliseconds: Math.max(1, milliseconds - spent),
        });
        spent += run.milliseconds;
        return { run, printed: plainLines(printed) };
      };
      const invocation = {
        suite: part.suite,
        root,
        paths,
        files: part.files?.map((file) => relativeTo(suite.folder, file)),
        names,
        targets: expand(part.suite, paths),
        reports: relativeTo(suite.folder, `${SCRATCH}/reports`),
        dry,
        coverage,
      };
      const labelled = (test: Reported) =>
        part.label && test.name ? { ...test, name: `${test.name} [${part.label}]` } : test;
      for (const { run, reported } of await runRunner(RUNNERS[suite.runner], invocation, start))
        outcomes.push({ run, reported: reported?.map(labelled) });
    }
    const [first = nothingToRun(suite), ...others] = outcomes;
    const { run, reported } = merged([first, ...others]);
    // Some runners are told to continue after a failure, and then exit 0.
    const ending =
      run.ending === 'passed' && reported?.some(({ status }) => status === 'failed') ? 'failed' : run.ending;
    return {
      ...run,
      ending,
      milliseconds: spent,
      ...(reported && { tests: identify(reported, commands.cleaner) }),
    };
  } finally {
    await worktree.tidy();
  }
}

function nothingToRun({ command, folder }: Suite): RunnerResult {
  const output = 'These files are not part of any test target.';
  return {
    run: { id: randomUUID(), purpose: 'test', command, folder, ending: 'passed', milliseconds: 0, output },
    reported: [],
  };
}
