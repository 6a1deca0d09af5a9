import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { forModelCommands } from '../../checks/provers';
import { forgetScratch } from '../../checks/scratch';
import { failure, problemOf } from '../../domain/problem';
import { interrupt } from '../../engine/advance';
import { lineageOf, reconnectWorktree } from '../../git/moved';
import { findRepository, keyOf, type Repository } from '../../git/repository';
import { identitiesAbove, identityOf } from '../../platform/identity';
import { withLock } from '../../platform/lock';
import { LocationStore, type RepositoryLocation } from '../../store/locations';
import { Store } from '../../store/store';
import { stateFolderOf, statesIn, storeFileOf } from './folders';
import { matchState, type KnownState, type RepositoryIdentity } from './match';

const MOVED = { kind: 'failure', message: 'The repository was moved while this job ran.' } as const;

const identify = async ({ gitFolder }: Repository): Promise<RepositoryIdentity> => ({
  gitFolder,
  identity: await identityOf(gitFolder),
  above: await identitiesAbove(gitFolder),
  lineage: await lineageOf(gitFolder),
});

/** The paths that this checkout has left. A copy of a linked worktree shares its name, but has not taken its place. */
async function formerRoots(
  { root, gitFolder, worktreeName }: Repository,
  claim: KnownState,
): Promise<string[]> {
  const left: string[] = [];
  for (const folder of (claim.checkouts[worktreeName] ?? []).filter((one) => one !== root)) {
    const there = await findRepository(folder).catch(() => undefined);
    if (there?.root !== folder || there.gitFolder !== gitFolder) left.push(folder);
  }
  return left;
}

/** A job's worktree is in the state folder, and a stack's one level down. */
async function reconnectWorktrees(gitFolder: string, stateFolder: string): Promise<void> {
  const foldersIn = async (parent: string) =>
    (existsSync(parent) ? await readdir(parent, { withFileTypes: true }) : [])
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => path.join(parent, name));
  try {
    for (const folder of await foldersIn(stateFolder)) {
      const worktrees = existsSync(path.join(folder, '.git')) ? [folder] : await foldersIn(folder);
      for (const worktree of worktrees) await reconnectWorktree(gitFolder, worktree);
    }
  } catch (error) {
    throw failure(
      `The repository has moved, and its jobs' worktrees could not be repaired: ${problemOf(error).message}. ` +
        'Nothing is lost. Check the disk space and permissions there, then try again.',
    );
  }
}

async function moveRows(home: string, key: string, from: string[], repository: Repository): Promise<void> {
  const store = new Store(storeFileOf(home, key));
  try {
    store.transaction(() => {
      for (const checkout of from) {
        // This stops a window that still runs a job at the former path.
        for (const { id, status } of store.jobs.summaries(checkout))
          if (status === 'running') interrupt(store, id, store.leases.renewedAt(id) ?? Date.now(), MOVED);
        store.moveCheckout(checkout, repository.root);
      }
    });
  } finally {
    store.close();
  }
  for (const root of from) {
    const former = { ...repository, root, name: path.basename(root), key: keyOf(root) };
    // They contain only copies, so one that Windows has open may stay.
    for (const owner of [former, forModelCommands(former)])
      await forgetScratch(owner, stateFolderOf(home, key), Infinity).catch(() => undefined);
  }
}

async function follow(home: string, repository: Repository, places: LocationStore): Promise<string> {
  const here = await identify(repository);
  const claim = await matchState({ home, repository, here, places: places.list() });
  const { key, former } = claim;
  const from = await formerRoots(repository, claim);
  const place = (left: string[], isMoving: boolean): RepositoryLocation => ({
    key,
    ...here,
    checkouts: { ...claim.checkouts, [repository.worktreeName]: [...left, repository.root] },
    isMoving,
    former,
  });
  if (claim.isMoving || claim.gitFolder !== here.gitFolder || from.length > 0) {
    // Noted first, and each step can be repeated, so whoever comes after a crash finishes the move.
    places.save(place(from, true));
    await reconnectWorktrees(here.gitFolder, stateFolderOf(home, key));
    if (from.length > 0) await moveRows(home, key, from, repository);
  }
  places.save(place([], false));
  return key;
}

/**
 * The key of the repository's state, which follows it if it has moved. The state itself stays where it is, so
 * memories, installed dependencies and open worktrees are not disturbed.
 */
export async function findState(home: string, repository: Repository): Promise<string> {
  const places = new LocationStore(path.join(statesIn(home), 'places.sqlite'));
  try {
    return await withLock(path.join(statesIn(home), 'places.lock'), undefined, () =>
      follow(home, repository, places),
    );
  } finally {
    places.close();
  }
}
