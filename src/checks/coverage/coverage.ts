import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Runner, Suite } from '../../domain/proof/checks';
import type { Run } from '../../domain/proof/proof';
import type { Selection } from '../run-suite';
import type { Recording } from '../runners/reader';
import type { Limits, Runs } from '../runs';
import { withSyntax } from '../syntax/client';
import { folderOf, folderContains, inFolder, relativeTo, upFrom } from '../tree';
import { SCRATCH } from '../worktree/commands';
import { remove } from '../worktree/links';
import { tracer } from './python';
import type { CoverageFormat, LinesRun } from './read';

/** More would not fit a command line on Windows. */
const MAX_NAMED = 30;

const FORMATS: Partial<Record<Runner, CoverageFormat>> = {
  pytest: 'python',
  unittest: 'python',
  jest: 'istanbul',
  vitest: 'istanbul',
  mocha: 'v8',
  jasmine: 'v8',
  ava: 'v8',
  'node:test': 'v8',
  go: 'go',
};

export interface CoverageScope {
  paths: string[];
  /** Any other file that the tests run is of interest too. */
  andOthers?: boolean;
}

const vitestProvider = (root: string, { folder }: Suite) =>
  ['v8', 'istanbul'].find((name) =>
    upFrom(folder).some((above) =>
      existsSync(path.join(root, above, 'node_modules/@vitest', `coverage-${name}`)),
    ),
  );

/** Whether the suite's runner can say which lines ran, with nothing installed for it. */
export const hasCoverage = ({ options }: Runs, suite: Suite) =>
  suite.runner === 'vitest' ? vitestProvider(options.root, suite) !== undefined : suite.runner in FORMATS;

function wordsFor(
  root: string,
  { suite, files = [] }: Selection,
  watched: CoverageScope,
  folder: string,
): string[] {
  const own = watched.paths.filter((file) => folderContains(suite.folder, file));
  const named = watched.andOthers || own.length > MAX_NAMED ? [] : own;
  const globs = named.map((file) =>
    relativeTo(suite.folder, file)
      .slice(2)
      .replace(/[*?()[\]{}!+@]/g, '?'),
  );
  if (suite.runner === 'jest')
    return [
      ...['--coverage=true', `--coverageDirectory=${folder}`, '--coverageThreshold={}'],
      ...['--coverageReporters=json', ...globs.map((glob) => `--collectCoverageFrom=**/${glob}`)],
    ];
  if (suite.runner === 'vitest')
    return [
      ...['--coverage.enabled=true', `--coverage.provider=${vitestProvider(root, suite) ?? ''}`],
      ...['--coverage.reporter=json', `--coverage.reportsDirectory=${folder}`, '--coverage.reportOnFailure'],
      ...globs.map((glob) => `--coverage.include=**/${glob}`),
    ];
  if (suite.runner !== 'go') return [];
  const packages = [...own, ...(watched.andOthers ? files : [])].map((file) =>
    relativeTo(suite.folder, folderOf(file)),
  );
  return [`-coverprofile=${folder}.out`, `-coverpkg=${[...new Set(packages)].join(',')}`];
}

/** Runs a selection with its toolchain's own coverage. A file of which no line ran is absent from `lines`. */
export async function runWithCoverage(
  runs: Runs,
  commit: string,
  selection: Selection,
  watched: CoverageScope,
  limits?: Limits,
): Promise<{ run: Run; lines: LinesRun }> {
  const { root } = runs.options;
  const format = FORMATS[selection.suite.runner];
  if (!format) throw new Error(`${selection.suite.runner} has no coverage.`);
  const folder = path.join(root, SCRATCH, 'coverage');
  await runs.worktree.moveTo(commit);
  await remove(folder);
  await mkdir(folder, { recursive: true });
  if (format === 'python')
    await writeFile(
      path.join(folder, 'sitecustomize.py'),
      tracer({ root, paths: watched.andOthers ? null : watched.paths }),
    );
  let commands = 0;
  const coverage: Recording = {
    // A suite can take several commands, and each would overwrite the report of the one before.
    words: () => wordsFor(root, selection, watched, path.join(folder, String(++commands))),
    variables: ({ PYTHONPATH = process.env.PYTHONPATH }): Record<string, string> =>
      format === 'python'
        ? { PYTHONPATH: [folder, PYTHONPATH].filter(Boolean).join(path.delimiter) }
        : format === 'v8'
          ? { NODE_V8_COVERAGE: folder }
          : {},
  };
  const run = await runs.run(commit, { ...selection, coverage }, 'change', limits, ' with coverage');
  const all = (await runs.tree(commit)).paths;
  const module = upFrom(selection.suite.folder).find((above) => all.has(inFolder(above, 'go.mod'))) ?? '';
  const paths = watched.andOthers || format === 'go' ? all : new Set(watched.paths);
  const lines = await withSyntax((remote) => remote.readCoverage({ format, folder, root, module, paths }));
  await remove(folder);
  return { run, lines };
}
