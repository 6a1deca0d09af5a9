import { nameOf, type PullRequest } from '../../domain/delivery';
import { fullName, sameRepository, type ForgeRepository } from '../../domain/forge';
import { badInput } from '../../domain/problem';
import type { ForgeClient, Pull } from '../../forge/client';
import { refsOf } from '../../git/commits';
import { git } from '../../git/run';
import { fetchBranch, followedBranch, type GitRemote } from '../../git/transfer';
import type { Project } from '../project';

/** Where a pull request goes. */
export interface Destination {
  client: ForgeClient;
  home: ForgeRepository;
  base: string;
  /** The base's newest commit there. */
  tip: string;
  needsFork: boolean;
  /** The pull request that is there already. */
  pull: Pull | undefined;
  /** How git reaches the repository or a fork of it. */
  gitRemote(repository: ForgeRepository): Promise<GitRemote>;
}

/** A pull request's base is what the forge says, as anyone may have changed it. Otherwise, without `base`, it is the branch that the user's own follows there, or else the default one. */
export async function findDestination(
  { forge, repository: { root } }: Project,
  jobId: string,
  { base: named, pullRequest, signal }: { base?: string; pullRequest?: PullRequest; signal?: AbortSignal },
): Promise<Destination> {
  const remote = await forge.home();
  const client = await forge.connect(remote.host, { signIn: 'required', signal });
  const { repository: home, defaultBranch, isReadOnly } = await client.repositories.describe(remote);

  async function addressOf(repository: ForgeRepository): Promise<string> {
    if (sameRepository(repository, home)) return remote.name;
    const known = (await forge.remotes()).find((other) => sameRepository(other, repository));
    if (known) return known.name;
    // The protocol, port and SSH alias that reach the repository reach its fork too.
    const address = await git(root, ['config', `remote.${remote.name}.url`]);
    return `${address.slice(0, address.lastIndexOf(fullName(remote)))}${fullName(repository)}.git`;
  }
  const gitRemote = async (repository: ForgeRepository) => ({
    address: await addressOf(repository),
    login: client.token ? { origin: client.server.pages, token: client.token } : undefined,
    signal,
  });

  const pull = pullRequest && (await client.pulls.get(pullRequest));
  if (pullRequest && pull && named && named !== pull.base)
    throw badInput(
      `${nameOf(pullRequest)} targets ${pull.base}. To target ${named}, change its base branch at ${pull.url}`,
    );
  const base = pull?.base ?? named ?? (await followedBranch(root, remote.name)) ?? defaultBranch;
  const tip = await fetchBranch(root, await gitRemote(home), base, `${refsOf(jobId)}base`);
  if (!tip) throw badInput(`${fullName(home)} has no branch ${base}. Push it first.`);
  return { client, home, base, tip, pull, needsFork: isReadOnly, gitRemote };
}
