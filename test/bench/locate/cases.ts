import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { badInput } from '../../../src/domain/problem';
import { git } from '../../../src/git/run';
import { listTree } from '../../../src/git/trees';

export const Case = z.object({
  id: z.string().regex(/^[\w.-]+$/),
  repo: z.string().regex(/^[\w-]+\/[\w.-]+$/),
  base_commit: z.string().regex(/^[0-9a-f]{7,64}$/),
  language: z.string(),
  issue: z.string(),
  files: z.array(z.string()).min(1),
  lines: z.record(z.string(), z.array(z.tuple([z.int(), z.int()]))),
});
export type Case = z.infer<typeof Case>;

/** With `sample`, that many cases: always the same ones, and a larger sample holds a smaller. */
export async function readCases(file: string, sample?: number): Promise<Case[]> {
  const cases = (await readFile(file, 'utf8')).split('\n').flatMap((line, index) => {
    try {
      return line.trim() ? [Case.parse(JSON.parse(line))] : [];
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
      throw badInput(`Line ${index + 1} of ${file} is not a case: ${cause}`);
    }
  });
  const lot = ({ id }: Case) => createHash('sha1').update(id).digest('hex');
  return cases.sort((a, b) => lot(a).localeCompare(lot(b))).slice(0, sample);
}

/** One working tree for all of a repository's cases. No ref in it leads past the base commit. */
export class Checkout {
  private constructor(
    readonly root: string,
    readonly indexFolder: string,
  ) {}

  /** `repos` holds git directories as `<owner>+<name>/repo`; they are only read. */
  static async open(repos: string, repo: string, work: string): Promise<Checkout> {
    const name = repo.replace('/', '+');
    const objects = ['objects', '.git/objects']
      .map((folder) => path.resolve(repos, name, 'repo', folder))
      .find((folder) => existsSync(folder));
    if (!objects) throw badInput(`Clone ${repo} to ${path.join(repos, name, 'repo')}.`);
    const root = path.resolve(work, name, 'tree');
    await mkdir(root, { recursive: true });
    await git(root, ['init', '-q']);
    await writeFile(path.join(root, '.git/objects/info/alternates'), `${objects}\n`);
    return new Checkout(root, path.resolve(work, name, 'index'));
  }

  /** Oldest first, so that each step changes few files. */
  async inDateOrder(cases: Case[]): Promise<Case[]> {
    const dates = new Map<Case, number>();
    for (const one of cases)
      dates.set(one, Number(await git(this.root, ['log', '-1', '--format=%ct', one.base_commit])));
    return cases.toSorted((a, b) => dates.get(a)! - dates.get(b)!);
  }

  /** A partial clone may lack large files; those are left out. */
  async moveTo(commit: string): Promise<void> {
    const blobs = [...(await listTree(this.root, commit))].filter(([, { mode }]) => mode !== '160000');
    const input = blobs.map(([, { id }]) => `${id}\n`).join('');
    const found = (await git(this.root, ['cat-file', '--batch-check'], { input })).split('\n');
    const present = blobs.filter((_, index) => !found[index]?.endsWith('missing'));
    const env = { GIT_INDEX_FILE: path.join(this.root, '.git', 'next-index') };
    await rm(env.GIT_INDEX_FILE, { force: true });
    const entries = present.map(([name, { mode, id }]) => `${mode} ${id}\t${name}\0`).join('');
    await git(this.root, ['update-index', '-z', '--index-info'], { env, input: entries });
    await git(this.root, ['read-tree', '--reset', '-u', await git(this.root, ['write-tree'], { env })]);
    await git(this.root, ['update-ref', '--no-deref', 'HEAD', commit]);
  }
}
