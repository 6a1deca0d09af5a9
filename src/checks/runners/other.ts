import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Suite } from '../../domain/proof/checks';
import { gitFields } from '../../git/run';
import { inFolder, upFrom } from '../tree';
import { SCRATCH } from '../worktree/commands';
import { readJunit } from './junit';
import { readIfThere, type Reported } from './reader';
import { readTap } from './tap';

const LARGEST_REPORT = 50e6;
const FOLDERS_WITHOUT_REPORTS = ['node_modules', '.venv', 'venv', SCRATCH];

/** The files that could be a report, each with when it was written. */
export async function reportFiles(root: string, { folder, report }: Suite): Promise<Map<string, number>> {
  const globs = report ? [inFolder(folder, report)] : ['**/*.xml', '**/*.tap'];
  const found = await gitFields(root, [
    ...[
      'ls-files',
      '-z',
      '--others',
      ...(report ? ['--cached'] : FOLDERS_WITHOUT_REPORTS.map((name) => `--exclude=${name}`)),
    ],
    ...['--', ...globs.map((glob) => `:(glob)${glob}`)],
  ]);
  const files = new Map<string, number>();
  for (const file of found) {
    const info = await stat(path.join(root, file)).catch(() => undefined);
    if (info?.isFile() && info.size < LARGEST_REPORT) files.set(file, info.mtimeMs);
  }
  return files;
}

/** The results of a runner that we do not know: from the reports that it wrote since `before`, else from TAP in its output. */
export async function readOther(
  { root, suite, paths }: { root: string; suite: Suite; paths: readonly string[] },
  before: Map<string, number>,
  output: string,
): Promise<Reported[] | undefined> {
  const tracked = new Set(paths);
  const find = (name = '') =>
    upFrom(suite.folder)
      .map((folder) => path.relative(root, path.resolve(root, folder, name)).replaceAll('\\', '/'))
      .find((file) => tracked.has(file));
  const fromTap = (text: string) =>
    readTap(text)?.map(({ name, groups, status, message, isGroup }): Reported => {
      const titles = [...groups, name];
      const file = find(titles[0]);
      return {
        path: file,
        name: titles.slice(file && groups.length > 0 ? 1 : 0).join(' > ') || 'test',
        status,
        message,
        isGroup,
      };
    });
  const fromJunit = (text: string) =>
    readJunit(text)?.map(({ name, classname, file, groups, status, message }): Reported => {
      const owner = classname || (groups.at(-1) ?? '');
      return {
        path: find(file) ?? find(owner),
        name: name.startsWith(owner) ? name : `${owner} > ${name}`,
        status,
        message,
      };
    });

  const results: Reported[][] = [];
  for (const [file, time] of await reportFiles(root, suite)) {
    const text = before.get(file) === time ? '' : ((await readIfThere(path.join(root, file))) ?? '');
    results.push(
      (text.includes('<testsuite') ? fromJunit(text) : file.endsWith('.xml') ? [] : fromTap(text)) ?? [],
    );
  }
  const all = results.some((some) => some.length > 0) ? results.flat() : (fromTap(output) ?? []);
  return all.length > 0 ? all : undefined;
}
