import { fullName, sameRepository, type ForgeRepository } from '../../domain/forge';
import { badInput } from '../../domain/problem';
import type { GitHub } from '../../forge/client';
import { describeRepository } from '../../forge/pulls';
import { refsOf } from '../../git/commits';
import { git } from '../../git/run';
import { fetchBranch, followedBranch, type FarEnd } from '../../git/transfer';
import type { Project } from '../project';

/** Where a pull request goes. */
export interface Destination {
  github: GitHub;
  home: ForgeRepository;
  base: string;
  /** The base's newest commit there. */
  tip: string;
  needsFork: boolean;
  /** How git reaches the repository or a fork of it. */
  farEnd(repository: ForgeRepository): Promise<FarEnd>;
}

function loginOf({ server, token }: GitHub): FarEnd['login'] {
  const api = new URL(server.api);
  const origin = api.hostname === server.host ? api.origin : `https://${server.host}`;
  return token ? { origin, token } : undefined;
}

/** Without `base`, it is the branch that the user's own follows there, or else the default one. */
export async function findDestination(
  { forge, repository: { root } }: Project,
  jobId: string,
  { base: named, signal }: { base?: string; signal?: AbortSignal },
): Promise<Destination> {
  const remote = await forge.home();
  const github = await forge.connect(remote.host, { signIn: 'required', signal });
  const { repository: home, defaultBranch, isReadOnly } = await describeRepository(github, remote);

  async function addressOf(repository: ForgeRepository): Promise<string> {
    if (sameRepository(repository, home)) return remote.name;
    const known = (await forge.remotes()).find((other) => sameRepository(other, repository));
    if (known) return known.name;
    // The protocol, port and SSH alias that reach the repository reach its fork too.
    const address = await git(root, ['config', `remote.${remote.name}.url`]);
    return address.replace(/[\w.-]+\/[\w.-]+\/?$/, `${fullName(repository)}.git`);
  }
  const farEnd = async (repository: ForgeRepository) => ({
    address: await addressOf(repository),
    login: loginOf(github),
    signal,
  });

  const base = named ?? (await followedBranch(root, remote.name)) ?? defaultBranch;
  const tip = await fetchBranch(root, await farEnd(home), base, `${refsOf(jobId)}base`);
  if (!tip) throw badInput(`${fullName(home)} has no branch ${base}. Push it first.`);
  return { github, home, base, tip, needsFork: isReadOnly, farEnd };
}
