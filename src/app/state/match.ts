import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { ownersOfCommits } from '../../git/commits';
import { hasRunIn } from '../../git/moved';
import { findRepository, keyOf, type Repository } from '../../git/repository';
import { identityOf, isGone, isNearby, isRealPath } from '../../platform/identity';
import { newId } from '../../store/columns';
import { readStoreSummary } from '../../store/summary';
import type { RepositoryLocation } from '../../store/locations';
import { stateFolderOf, statesIn, storeFileOf } from './folders';

/** What identifies a repository now. */
export type RepositoryIdentity = Pick<RepositoryLocation, 'gitFolder' | 'identity' | 'above' | 'lineage'>;

/** A state folder that may be a repository's. Those of version 0.1.0 have no stored location. */
export type KnownState = Pick<RepositoryLocation, 'key' | 'checkouts'> & Partial<RepositoryLocation>;

interface Search {
  home: string;
  repository: Repository;
  here: RepositoryIdentity;
  places: RepositoryLocation[];
}

const summaryOf = ({ home }: Search, { key }: Pick<KnownState, 'key'>) =>
  readStoreSummary(storeFileOf(home, key));

/** Taken over from a repository that seems to be gone, and that gets it back if it turns up. */
const inherited = (place: RepositoryLocation): KnownState => ({
  ...place,
  former: place.identity ? { identity: place.identity, until: Date.now() } : undefined,
});

/** The very same folder, at another path. One that is at both, as through a second mount, has not moved. */
async function moved(search: Search): Promise<KnownState | undefined> {
  const { identity } = search.here;
  for (const place of identity ? search.places : []) {
    const { gitFolder, former } = place;
    if (place.identity === identity) {
      if (!(await isRealPath(gitFolder)) || (await identityOf(gitFolder)) !== identity) return place;
    } else if (former && former.identity === identity) {
      // It was not replaced after all. Its successor keeps the state once it has jobs of its own in it.
      if (summaryOf(search, place).jobs.every(({ activeAt }) => activeAt <= former.until))
        return { ...place, former: undefined };
    }
  }
}

/**
 * The repository that was at this path and was replaced, as by a new clone or a backup, rather than renamed to make
 * room.
 */
async function replaced({ home, repository, here, places }: Search): Promise<KnownState | undefined> {
  const place = places.find(({ gitFolder }) => gitFolder === here.gitFolder);
  if (place) return (await isNearby(place.gitFolder, place.identity)) ? undefined : inherited(place);
  const key = repository.sharedKey;
  const isUnplaced = existsSync(stateFolderOf(home, key)) && !places.some((one) => one.key === key);
  return isUnplaced ? { key, checkouts: {} } : undefined;
}

/** A move to another disk makes a copy and deletes the original. On one disk, a copy is never a move. */
async function carried({ here, places }: Search): Promise<KnownState | undefined> {
  for (const place of here.lineage ? places.filter(({ lineage }) => lineage === here.lineage) : []) {
    const { gitFolder, identity, above } = place;
    if (above.some((folder) => here.above.includes(folder))) continue;
    if ((await isGone(gitFolder, above)) && !(await isNearby(gitFolder, identity))) return inherited(place);
  }
}

/** Where no identity was noted, as by version 0.1.0, the files that a job left in `.git` tell the original from a copy. */
async function traced(search: Search, owners: string[]): Promise<KnownState | undefined> {
  const { home, here, places } = search;
  for (const key of owners.length > 0 ? await readdir(statesIn(home)) : []) {
    const place = places.find((one) => one.key === key);
    const { jobs, checkouts } = summaryOf(search, { key });
    // If another repository has used it since, it is that one's.
    for (const job of (place ? jobs.slice(0, 1) : jobs).filter(({ id }) => owners.includes(id))) {
      if (!(await hasRunIn(here.gitFolder, job))) continue;
      const there = await findRepository(job.checkout).catch(() => undefined);
      if (there && there.gitFolder !== here.gitFolder && (await hasRunIn(there.gitFolder, job))) break;
      if (place) return { ...place, former: undefined };
      const main = checkouts.find((folder) => keyOf(path.join(folder, '.git')) === key);
      // A submodule's git folder is elsewhere, so its key does not tell its checkout.
      const former = main ?? (path.basename(here.gitFolder) === '.git' ? undefined : job.checkout);
      return { key, checkouts: former ? { '': [former] } : {} };
    }
  }
}

/** Decides which state folder is this repository's. If unsure, it is a new one. */
export async function matchState(search: Search): Promise<KnownState> {
  const { home, repository, here, places } = search;
  const known = places.find(
    ({ gitFolder, identity }) => gitFolder === here.gitFolder && identity === here.identity,
  );
  const elsewhere = await moved(search);
  // An earlier look at this path may have left an empty store, which must not hide the one that it comes with.
  if (known && !(elsewhere && summaryOf(search, known).isEmpty)) return known;

  const owners = await ownersOfCommits(repository.root);
  const atThisPath = await replaced(search);
  // Putting a repository back in its old place always brings back the jobs that it ran there.
  if (atThisPath && summaryOf(search, atThisPath).jobs.some(({ id }) => owners.includes(id)))
    return atThisPath;
  const claims = [elsewhere, atThisPath, await carried(search)].filter((one) => one !== undefined);
  const claim =
    claims.find((one) => !summaryOf(search, one).isEmpty) ?? (await traced(search, owners)) ?? claims[0];
  if (claim) return claim;
  // The key of its path, where version 0.1.0 looks too, unless a repository that has left took that along.
  const { sharedKey } = repository;
  const isTaken = places.some(({ key }) => key === sharedKey) || existsSync(stateFolderOf(home, sharedKey));
  return { key: isTaken ? newId(6) : sharedKey, checkouts: {} };
}
