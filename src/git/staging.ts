import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../platform/is-alive';
import { indexFileOf, statsOf } from './index-file';
import { gitFolderOf } from './repository';
import { git, type GitOptions } from './run';

// What is on its way into the checkout waits in a folder under `.git`. That folder also records the locks and
// temporary files of its process, so that after a kill they can be told from those of the user's own commands.
const PREFIX = 'fixwright-staging-';
const [INDEX, REF_LOCKS, TEMPORARY] = ['index', 'ref-locks', 'temporary'];

/** By then its process id may be another program's. */
const ABANDONED_MILLISECONDS = 60 * 60_000;
/** git takes a ref's lock soon after it starts, and holds it for a moment. */
const REF_LOCK_MILLISECONDS = { takenWithin: 10_000, heldAtMost: 1000 };

const inUse = new Set<string>();
const read = (file: string) => readFile(file).catch(() => undefined);
const remove = (file: string) => rm(file, { recursive: true, force: true, maxRetries: 3 });

export const stagedIndexOf = (staging: string) => path.join(staging, INDEX);

/** Names a file that is about to be made outside the staging folder. */
export const recordTemporary = (staging: string, file: string) =>
  writeFile(path.join(staging, TEMPORARY), file);

export async function withStaging<Result>(
  root: string,
  work: (staging: string) => Promise<Result>,
): Promise<Result> {
  const staging = await mkdtemp(path.join(await gitFolderOf(root), `${PREFIX}${process.pid}-`));
  inUse.add(staging);
  try {
    return await work(staging);
  } finally {
    inUse.delete(staging);
    await remove(staging).catch(() => undefined);
  }
}

/** Runs a git command that locks these refs, or files such as `packed-refs`. */
export async function gitLocking(root: string, locked: string[], args: string[], options?: GitOptions) {
  const locks = await git(root, ['rev-parse', ...locked.flatMap((name) => ['--git-path', name])]);
  const record = locks.split('\n').map((file) => path.resolve(root, `${file}.lock`));
  const command: { run?: Promise<string> } = {};
  // On a full disk the command goes without a record: it may be the one that makes room.
  await withStaging(root, async (staging) => {
    await writeFile(path.join(staging, REF_LOCKS), record.join('\0'));
    await (command.run = git(root, args, options));
  }).catch(() => undefined);
  return command.run ?? git(root, args, options);
}

/** Only for a ref of our own, whose lock is what a killed process left. */
export async function unlockRef(folder: string, ref: string): Promise<void> {
  const lock = path.resolve(folder, `${await git(folder, ['rev-parse', '--git-path', ref])}.lock`);
  if (statsOf(lock)) await rm(lock, { force: true });
}

async function releaseRefLocks(record: string): Promise<void> {
  const since = statsOf(record)?.mtimeMs;
  if (since === undefined) return;
  const locks = ((await read(record))?.toString().split('\0') ?? [])
    .map((file) => ({ file, taken: statsOf(file)?.mtimeMs ?? -1 }))
    .filter(({ file }) => file.endsWith('.lock'))
    .filter(({ taken }) => taken >= since && taken - since < REF_LOCK_MILLISECONDS.takenWithin);
  if (locks.length > 0) await sleep(REF_LOCK_MILLISECONDS.heldAtMost);
  for (const { file, taken } of locks) if (statsOf(file)?.mtimeMs === taken) await rm(file, { force: true });
}

function isAbandoned(staging: string): boolean {
  const pid = Number.parseInt(path.basename(staging).slice(PREFIX.length));
  if (pid === process.pid) return !inUse.has(staging);
  return !isAlive(pid) || Date.now() - (statsOf(staging)?.mtimeMs ?? 0) > ABANDONED_MILLISECONDS;
}

/** Removes the locks and temporary files that a killed process of ours left in the checkout, and no others. */
export async function clearAbandonedStaging(root: string): Promise<void> {
  const gitFolder = await gitFolderOf(root);
  const names = (await readdir(gitFolder)).filter((name) => name.startsWith(PREFIX));
  for (const staging of names.map((name) => path.join(gitFolder, name)).filter(isAbandoned)) {
    const lock = `${await indexFileOf(root)}.lock`;
    const [held, ours] = await Promise.all([read(lock), read(stagedIndexOf(staging))]);
    if (held && ours?.equals(held)) await rm(lock, { force: true });
    await releaseRefLocks(path.join(staging, REF_LOCKS));
    const temporary = (await read(path.join(staging, TEMPORARY)))?.toString();
    // A record that was cut short could name a file of the user's.
    if (temporary?.endsWith(path.basename(staging))) await rm(temporary, { force: true });
    await remove(staging);
  }
}
