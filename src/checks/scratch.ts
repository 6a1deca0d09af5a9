import { cp, mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { LeftOut } from '../domain/left-out';
import { commitTree } from '../git/commits';
import type { Repository } from '../git/repository';
import { git, gitFields } from '../git/run';
import { snapshotCheckout } from '../git/snapshot';
import { withLock } from '../platform/lock';

/** How files are written and ignored, and where a partial clone finds what it lacks. */
const SHARED_SETTINGS = String.raw`^(core\.(autocrlf|eol|symlinks|excludesfile|attributesfile)|filter\..*|remote\..*\.(url|promisor|partialclonefilter))$`;
const SHARED_FILES = ['shallow', 'info/exclude', 'info/attributes'];

/** A repository of ours that borrows the checkout's objects, so that nothing is written to the checkout or its `.git`. */
export interface ScratchRepository {
  folder: string;
  moveTo(commit: string): Promise<void>;
  /** Commits the user's files as they are, on top of `parent`. */
  snapshot(parent: string): Promise<{ commit: string; leftOut: LeftOut[] }>;
}

/** Only the files and their index stay from the last use, which is what lets a compiler skip what has not changed. */
async function renew(checkout: string, folder: string): Promise<void> {
  const gitFolder = path.join(folder, '.git');
  await mkdir(gitFolder, { recursive: true });
  for (const name of (await readdir(gitFolder)).filter((one) => one !== 'index'))
    await rm(path.join(gitFolder, name), { recursive: true, force: true, maxRetries: 3 });
  const about = await git(checkout, ['rev-parse', '--show-object-format', '--git-common-dir']);
  const [format = '', common = ''] = about.split('\n');
  const theirs = path.resolve(checkout, common);
  await git(folder, ['init', '-q', `--object-format=${format}`]);
  await mkdir(path.join(gitFolder, 'objects', 'info'), { recursive: true });
  await writeFile(path.join(gitFolder, 'objects', 'info', 'alternates'), `${path.join(theirs, 'objects')}\n`);
  for (const name of SHARED_FILES)
    await cp(path.join(theirs, name), path.join(gitFolder, name)).catch(() => undefined);

  const rows = await gitFields(checkout, ['config', '-z', '--local', '--get-regexp', SHARED_SETTINGS], {
    accept: [1],
  });
  const settings = [...rows, `lfs.storage\n${path.join(theirs, 'lfs')}`].map((row) => {
    const [, section = '', subsection, name = '', value = 'true'] =
      /^([^.]+)(?:\.(.*))?\.(\w+)(?:\n([^]*))?$/.exec(row) ?? [];
    return `[${section}${subsection ? ` ${JSON.stringify(subsection)}` : ''}]\n${name} = ${JSON.stringify(value)}\n`;
  });
  await writeFile(path.join(gitFolder, 'config'), settings.join(''), { flag: 'a' });
  // Builds often take their version from the nearest tag.
  const tags = await git(checkout, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']);
  if (tags) await writeFile(path.join(gitFolder, 'packed-refs'), `${tags}\n`);
}

const folderOf = ({ key, name }: Repository, stateFolder: string) =>
  path.join(stateFolder, 'scratch', key, name);

/** Removes it if it was last used before `time`. It contains only copies and build output. */
export async function forgetScratch(
  repository: Repository,
  stateFolder: string,
  time: number,
): Promise<void> {
  const folder = folderOf(repository, stateFolder);
  const used = await stat(path.join(folder, '.git')).catch(() => undefined);
  if (used && used.mtimeMs < time) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Runs `work` as the only user of the checkout's scratch repository. */
export async function withScratch<Result>(
  repository: Repository,
  { stateFolder, signal, onWaiting }: { stateFolder: string; signal: AbortSignal; onWaiting?: () => void },
  work: (scratch: ScratchRepository) => Promise<Result>,
): Promise<Result> {
  const { root } = repository;
  const folder = folderOf(repository, stateFolder);
  const scratch: ScratchRepository = {
    folder,
    async moveTo(commit) {
      await git(folder, ['checkout', '-q', '--force', '--no-recurse-submodules', '--detach', commit]);
      await git(folder, ['clean', '-q', '--force', '-d']);
    },
    async snapshot(parent) {
      const { tree, leftOut } = await snapshotCheckout(root, path.join(folder, '.git', 'objects'));
      return { commit: await commitTree(folder, tree, parent, 'Uncommitted work'), leftOut };
    },
  };
  await mkdir(path.dirname(folder), { recursive: true });
  const renewAndWork = async () => {
    await renew(root, folder);
    return work(scratch);
  };
  return withLock(`${folder}.lock`, signal, renewAndWork, onWaiting);
}
