import { nameOf, type Publication, type PullRequest } from '../../domain/delivery';
import { forgeTerms, type ForgeKind, type ForgeRepository } from '../../domain/forge';
import { badInput, failure } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { listed } from '../../domain/text';
import type { Branches, ForgeClient, Pull, PullText } from '../../forge/client';
import { haveSameFiles, keepCommit, refsOf } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { contains } from '../../git/repository';
import { fetchBranch, pushBranch, type GitRemote } from '../../git/transfer';
import { commitAsUser } from '../../git/user';
import { checkBranchName } from './branch';
import type { Destination } from './destination';
import type { DeliveryLease } from './hold';

/** A change that is ready to become a pull request, or a further commit of one. */
export interface PublishRequest {
  root: string;
  jobId: string;
  branch: string;
  /** The user or their pattern chose its name, so a branch of that name may be somebody else's. */
  isNamed: boolean;
  /** A commit that the destination has, and its child with the whole change. */
  onto: string;
  carried: string;
  message: string;
  title: string;
  description: string;
  draft: boolean;
}

export function checkOpen({ state, number }: Pull, forge: ForgeKind | undefined): void {
  if (state === 'open') return;
  const remedy =
    state === 'merged'
      ? 'Start a new job for further changes.'
      : `Reopen it on ${forgeTerms(forge).name}, or name a new branch to open another.`;
  throw badInput(`${nameOf({ forge, number })} is ${state}. ${remedy}`);
}

type Branch = Pick<PublishRequest, 'root' | 'jobId' | 'branch'>;
type PushedCommit = Record<'commit' | 'carried', string>;
type Pushes<Commit> = Partial<Record<'made' | 'sent', Commit | undefined>>;

/** The branch's newest commit on the remote, if it exists there. */
export const fetchPushed = ({ root, jobId, branch }: Branch, end: GitRemote) =>
  fetchBranch(root, end, branch, `${refsOf(jobId)}pushed`);

/** The next commit of the remote branch: what is new in the change, after whatever others have pushed there. */
export async function joinWithPushed<Commit extends PushedCommit>(
  publishing: Branch & Pick<PublishRequest, 'onto' | 'carried'>,
  end: GitRemote,
  { made, sent }: Pushes<Commit>,
) {
  const { root, branch, onto, carried } = publishing;
  const tip = await fetchPushed(publishing, end);
  const last = tip && made && (await contains(root, tip, made.commit)) ? made : sent;
  const parent = tip ?? onto;
  const { tree, conflicts } = await mergeTrees(root, (tip && last?.carried) ?? onto, parent, carried);
  const obstacle =
    conflicts.length > 0 &&
    `Someone has pushed to ${branch}, and the change conflicts with those commits in ${listed(conflicts)}. Reject those hunks to push the rest.`;
  return { last, parent, tree, conflicts, obstacle, tip };
}

/** Stores the commit before and after the push, so that a retry after a crash recognises it as ours. */
export async function pushCommit<Commit extends PushedCommit>(
  { root, jobId, branch }: Branch,
  end: GitRemote,
  made: Commit,
  save: (changes: Pushes<Commit>) => void,
): Promise<void> {
  for (const kept of [made.commit, made.carried]) await keepCommit(root, jobId, kept);
  save({ made });
  await pushBranch(root, end, made.commit, branch);
  save({ sent: made });
}

/** Pushes the change to the remote branch, with one commit at most. Returns its newest commit of ours. */
async function sendBranch(
  publishing: PublishRequest,
  end: GitRemote,
  earlier: Publication,
  lease: DeliveryLease,
): Promise<Publication['sent']> {
  const { root, branch, onto, carried, message } = publishing;
  const { made, sent } = earlier;
  const { last, parent, tree, obstacle, tip } = await joinWithPushed(publishing, end, earlier);
  if (publishing.isNamed && tip && !last && !(await haveSameFiles(root, tip, carried)))
    throw badInput(
      `The branch ${branch} already exists on the remote, with other commits. Choose another name.`,
    );
  if (last !== sent) lease.save({ sent: last });
  if (obstacle) throw failure(obstacle);
  if (await haveSameFiles(root, tree, parent)) return last;

  const isMade =
    made?.parent === parent && made.message === message && (await haveSameFiles(root, made.carried, carried));
  const commit = isMade
    ? made.commit
    : await lease.commitContext(parent, (context) => commitAsUser(context, tree, message));
  const now = { commit, parent, message, onto, carried };
  await pushCommit(publishing, end, now, (changes) => lease.save({ ...changes, branch }));
  return now;
}

export const openPull = ({ pulls }: ForgeClient, branches: Branches, text: PullText): Promise<Pull> =>
  pulls.create(branches, text).catch(async (error: unknown) => {
    // The answer to a request that did succeed can get lost, and a list can lag behind.
    const made = await pulls.find(branches).catch(() => undefined);
    if (!made) throw error;
    return made;
  });

export const pullRequestFor = (
  { server }: ForgeClient,
  repository: ForgeRepository,
  { number, url, draft }: Pull,
): PullRequest => ({ forge: server.kind, repository, number, url, draft });

/** Forks, commits, pushes and opens. Each step first looks whether it is done, so this can be repeated at any point. */
export async function publish(
  publishing: PublishRequest,
  destination: Destination,
  earlier: Publication,
  lease: DeliveryLease,
): Promise<{ pullRequest: PullRequest; pull: Pull; sent: Publication['sent'] }> {
  const { client, home, base, needsFork } = destination;
  const { pulls, repositories, server } = client;
  const { branch, draft } = publishing;
  const [title, body] = [redact(publishing.title), redact(publishing.description)];
  if (body.length > pulls.longestDescription)
    throw badInput(
      `Shorten the description: ${forgeTerms(server.kind).name} allows at most ${pulls.longestDescription} characters.`,
    );
  await checkBranchName(publishing.root, branch);

  const pushedTo = earlier.sent && earlier.source;
  const source = pushedTo ?? (needsFork ? await repositories.forkOf(home) : home);
  lease.save({ source });
  const branches = { home, source, branch, base };
  const existing = earlier.pullRequest ? await pulls.get(earlier.pullRequest) : await pulls.find(branches);
  if (existing) checkOpen(existing, server.kind);

  const sent = await sendBranch(
    { ...publishing, message: redact(publishing.message) },
    await destination.gitRemote(source),
    earlier,
    lease,
  );
  const pull = existing ?? (await openPull(client, branches, { title, body, draft }));
  const pullRequest = pullRequestFor(client, home, pull);
  lease.save({ pullRequest, base, branch });
  return { pullRequest, pull, sent };
}
