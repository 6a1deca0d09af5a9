import { mkdir, rm } from 'node:fs/promises';
import picomatch from 'picomatch';
import { badInput } from '../domain/problem';
import { commitFirst, commitTree, writeTree } from '../git/commits';
import { resolveCommit } from '../git/repository';
import { git, gitBytes } from '../git/run';
import { listTree, type TreeEntry } from '../git/trees';
import type { Case, FileSources } from './case';

type Entries = Map<string, TreeEntry>;

const SUBMODULE = '160000';

const indexRows = (entries: Entries) =>
  [...entries].map(([path, { mode, id }]) => `${mode} ${id}\t${path}\0`).join('');

function keepFilter(keep: string[]): (path: string) => boolean {
  const wanted = keep.filter((glob) => !glob.startsWith('!'));
  const ignore = keep.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  return keep.length === 0 ? () => true : picomatch(wanted.length > 0 ? wanted : '**', { dot: true, ignore });
}

export const removeFolder = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

/** Refuses a case whose repository or commits are not there. */
export async function checkSource({ id, source, base, judge }: Case): Promise<void> {
  const commits = Object.values(judge).flatMap((file) => ('commit' in file ? file.commit : []));
  for (const commit of new Set([base, ...commits])) {
    if (await resolveCommit(source, commit).catch(() => undefined)) continue;
    throw badInput(
      `The case ${id} needs the commit ${commit} of a repository at ${source}. Fetch it there, or correct --repos.`,
    );
  }
}

/**
 * A repository that contains one commit of a case's source and nothing else of it, so no later fix can be found there.
 */
export class CaseRepository {
  constructor(
    readonly folder: string,
    private readonly trialCase: Case,
  ) {}

  /** Starts again, with `commit` and the case's own files checked out. */
  async fill(commit: string): Promise<void> {
    const { source, keep, add } = this.trialCase;
    await removeFolder(this.folder);
    await mkdir(this.folder, { recursive: true });
    const format = await git(source, ['rev-parse', '--show-object-format']);
    await git(this.folder, ['init', '-q', `--object-format=${format}`]);
    const keeps = keepFilter(keep);
    const kept = new Map([...(await listTree(source, commit))].filter(([path]) => keeps(path)));
    const entries = new Map([...(await this.copy(kept)), ...(await this.store(add))]);
    await git(this.folder, ['update-index', '-z', '--index-info'], { input: indexRows(entries) });
    await git(this.folder, ['checkout-index', '--all', '--index']);
    await commitFirst(this.folder, 'The base of the case');
  }

  /** A commit of `parent` with the judging tests laid over it. */
  async withJudge(parent: string): Promise<string> {
    const input = indexRows(await this.store(this.trialCase.judge));
    const tree = await writeTree(this.folder, async (env) => {
      await git(this.folder, ['read-tree', parent], { env });
      await git(this.folder, ['update-index', '-z', '--index-info'], { env, input });
    });
    return commitTree(this.folder, tree, parent, 'Add the judging tests');
  }

  private async store(files: FileSources): Promise<Entries> {
    const written: Entries = new Map();
    const taken: Entries = new Map();
    const trees = new Map<string, ReadonlyMap<string, TreeEntry>>();
    for (const [path, file] of Object.entries(files)) {
      if ('text' in file) {
        const id = await git(this.folder, ['hash-object', '-w', '--stdin'], {
          input: Buffer.from(file.text),
        });
        written.set(path, { mode: '100644', id });
        continue;
      }
      const tree = trees.get(file.commit) ?? (await listTree(this.trialCase.source, file.commit));
      trees.set(file.commit, tree);
      const entry = tree.get(path);
      if (!entry) throw badInput(`The commit ${file.commit} has no ${path}. Correct the case.`);
      taken.set(path, entry);
    }
    return new Map([...(await this.copy(taken)), ...written]);
  }

  /** Brings these files over from the source. Those that a partial copy of it lacks are left out. */
  private async copy(entries: Entries): Promise<Entries> {
    const { source } = this.trialCase;
    const ids = [...entries.values()].filter(({ mode }) => mode !== SUBMODULE).map(({ id }) => `${id}\n`);
    if (ids.length === 0) return entries;
    const found = await git(source, ['cat-file', '--batch-check'], { input: ids.join('') });
    const present = new Set(found.match(/^\w+(?= blob )/gm));
    const input = [...present].map((id) => `${id}\n`).join('');
    if (input) {
      const pack = await gitBytes(source, ['pack-objects', '-q', '--stdout', '--window=0'], { input });
      await git(this.folder, ['index-pack', '--stdin'], { input: pack });
    }
    return new Map([...entries].filter(([, { mode, id }]) => mode === SUBMODULE || present.has(id)));
  }
}
