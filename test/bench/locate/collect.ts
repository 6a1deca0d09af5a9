import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Indexer } from '../../../src/codebase/indexer';
import { Checkout, type Case } from './cases';
import { recordCase, type RecordedCase } from './record';
import type { KeptVectors } from './vectors';

export interface Collection {
  repos: string;
  work: string;
  /** Where recordings are kept. */
  folder: string;
  vectors: KeptVectors | undefined;
  /** No case is begun after this time. */
  deadline: number;
}

/** Changes with the code that signals come from, so that no stale recording is used. Weights are not part of it. */
export async function codeVersion(project: string): Promise<string> {
  const hash = createHash('sha1');
  for (const folder of ['src/codebase', 'grammars']) {
    const names = await readdir(path.join(project, folder), { recursive: true });
    for (const name of names.filter((file) => /\.(ts|scm)$/.test(file)).sort()) {
      hash.update(await readFile(path.join(project, folder, name)));
    }
  }
  return hash.digest('hex').slice(0, 12);
}

/** Records the cases that have no recording yet, as far as time allows, and returns all that have one. */
export async function collect(cases: Case[], collection: Collection): Promise<RecordedCase[]> {
  const { repos, work, folder, vectors, deadline } = collection;
  await mkdir(folder, { recursive: true });
  const fileOf = (one: Case) => {
    const content = createHash('sha1').update(JSON.stringify(one)).digest('hex').slice(0, 8);
    return path.join(folder, `${one.id}-${content}.json`);
  };
  const missing = cases.filter((one) => !existsSync(fileOf(one)));
  for (const repo of new Set(missing.map((one) => one.repo))) {
    const checkout = await Checkout.open(repos, repo, work);
    const indexer = new Indexer(checkout);
    try {
      for (const one of await checkout.inDateOrder(missing.filter((other) => other.repo === repo))) {
        if (Date.now() > deadline) break;
        console.error(one.id);
        await checkout.moveTo(one.base_commit);
        await indexer.update({ folders: [] });
        const reader = await indexer.reader();
        const recorded = await recordCase((await vectors?.addTo(reader)) ?? reader, one);
        await writeFile(`${fileOf(one)}.part`, JSON.stringify(recorded));
        await rename(`${fileOf(one)}.part`, fileOf(one));
      }
    } finally {
      await indexer.close();
    }
  }
  const recorded: RecordedCase[] = [];
  for (const file of cases.map(fileOf).filter(existsSync))
    recorded.push(JSON.parse(await readFile(file, 'utf8')));
  return recorded;
}
