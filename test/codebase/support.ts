import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Codebase, type CodebaseOptions } from '../../src/codebase/codebase';
import { Indexer } from '../../src/codebase/indexer';
import { makeRepository, scratchFolder } from '../support/repository';

/** A repository with its index, built in this process. */
export async function indexed(files, folders: string[] = []) {
  const repository = makeRepository(files, { commit: false });
  const indexFolder = scratchFolder('index-');
  const indexer = new Indexer({ root: repository.root, indexFolder });
  onTestFinished(() => indexer.close());
  const report = await indexer.update({ folders });
  return { repository, indexFolder, indexer, report, reader: await indexer.reader() };
}

/** The index as a host has it, in its child process. */
export function openCodebase(root: string, options: Partial<CodebaseOptions> = {}) {
  const statuses = [];
  const indexFolder = options.indexFolder ?? scratchFolder('index-');
  const codebase = new Codebase({
    root,
    indexFolder,
    folders: () => [],
    embedder: async () => undefined,
    ...options,
    onStatus(status) {
      statuses.push(status);
      options.onStatus?.(status);
    },
  });
  onTestFinished(() => codebase.close());
  const find = async (text: string) => (await codebase.search({ text })).files.map(({ path }) => path);
  return { codebase, statuses, indexFolder, find };
}

/** The files that hold a word. */
export const holders = (reader, term: string) =>
  reader.postings(term).files.ids.map((id) => reader.files[id].path);

/** `count` small Python files. */
export const manyFiles = (count: number, functions = 1) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, file) => [
      `src/part${file}.py`,
      Array.from(
        { length: functions },
        (_, index) =>
          `def step_${file}_${index}(value):\n    return scale(value, ${index}) + offset(value)\n\n`,
      ).join(''),
    ]),
  );

export const folderBytes = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => statSync(path.join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);

/**
 * Makes the child processes started from now on note their ids, and returns a way to kill the newest of a
 * bundle. With `refuseLanceDb`, its native module throws on load, as on a machine that it was not built for.
 */
export function watchChildren({ refuseLanceDb = false } = {}) {
  const folder = scratchFolder('children-');
  const preload = path.join(folder, 'preload.cjs');
  writeFileSync(
    preload,
    `const name = require('node:path').basename(process.argv[1] ?? 'other');
    require('node:fs').writeFileSync(require('node:path').join(__dirname, name + '.pid'), String(process.pid));
    const { dlopen } = process;
    process.dlopen = (module, file, ...rest) => {
      if (${refuseLanceDb} && /lancedb/.test(file)) throw new Error('wrong architecture');
      return dlopen(module, file, ...rest);
    };`,
  );
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(preload)}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const pidOf = (bundle: string) => Number(readFileSync(path.join(folder, `${bundle}.js.pid`), 'utf8'));
  return { pidOf, kill: (bundle: string) => process.kill(pidOf(bundle), 'SIGKILL') };
}
