import type { ForgeRepository } from '../../domain/forge';
import type { Issue } from '../../domain/issue';
import { describeFilter, type IssueFilter } from '../../domain/issue-list';
import { badInput, problemOf } from '../../domain/problem';
import { GitHubError } from '../../forge/errors';
import type { ConnectOptions } from '../../forge/forge';
import { GitHubIssues } from '../../forge/issues/github';
import { keyOf, type IssueReference } from '../../forge/issues/reference';
import type { IssueSource } from '../../store/issue-sources';
import type { Project } from '../project';
import { isEditedHere } from './edits';
import { receiveIssues, type Received } from './receive';

/** This clock and GitHub's may differ, so the first look for changes reaches back this far. */
const CLOCK_MARGIN = 24 * 60 * 60 * 1000;
/** A list can be asked for again, so nobody is kept waiting for a rate limit. */
const PATIENCE_SECONDS = 5;

const feedName = ({ host, owner, repo }: ForgeRepository) => `${host}/${owner}/${repo}`.toLowerCase();

/** Whether the user has asked to see this repository's issues. Until then GitHub is not asked for them. */
export const isListed = ({ store }: Project, repository: ForgeRepository) =>
  store.issues.feeds.find(feedName(repository)) !== undefined;

const open = async ({ forge }: Project, repository: ForgeRepository, options: ConnectOptions) =>
  new GitHubIssues(await forge.connect(repository.host, options), repository);

/** A copy that holds nothing of the user's, and so can go. */
const isMereCopy = ({ store }: Project, source: IssueSource) =>
  source.file === undefined &&
  !isEditedHere(store.issues.get(source.issueId), source) &&
  store.jobs.ofIssue(source.issueId).length === 0 &&
  store.images.list(['issue', source.issueId]).length === 0;

/** Brings the stored copies up to date, and drops those that have been closed. */
async function catchUp(project: Project, issues: GitHubIssues, since: string): Promise<string> {
  const { store } = project;
  const changed = await issues.changedSince(since);
  const stored = changed.issues.filter(({ key }) => store.issues.sources.withKey(key));
  await receiveIssues(project, stored);
  store.transaction(() => {
    for (const { key, status } of stored) {
      const source = store.issues.sources.withKey(key);
      if (source && status === 'closed' && isMereCopy(project, source)) store.issues.remove(source.issueId);
    }
  });
  return changed.since;
}

/** No list of changes has an issue that was deleted or moved; only its absence from the whole list shows that. */
function dropAllBut(project: Project, remote: ForgeRepository, open: { key: string }[]): void {
  const { issues } = project.store;
  const kept = new Set(open.map(({ key }) => key));
  for (const source of issues.sources.list()) {
    const isGone = source.key?.startsWith(`${feedName(remote)}#`) && !kept.has(source.key);
    if (isGone && isMereCopy(project, source)) issues.remove(source.issueId);
  }
}

/** Stores one page of the remote's open issues, and turns their listing on. The first page also catches up. */
export async function loadIssues(
  project: Project,
  { filter, page, ...options }: { filter: IssueFilter; page: number } & ConnectOptions,
): Promise<{ received: Received[]; hasMore: boolean }> {
  const { feeds } = project.store.issues;
  const remote = await project.forge.home();
  const issues = await open(project, remote, { patienceSeconds: PATIENCE_SECONDS, ...options });
  const feed = feeds.find(feedName(remote));
  const login = (page === 1 ? await issues.login() : undefined) ?? feed?.login;
  if (filter.mine && !login)
    throw badInput(`Which issues are yours depends on your account. ${project.host.forge.advice.signIn}`);
  const listed = await issues.page(filter, filter.mine ? login : undefined, page);
  let since = feed?.since ?? new Date(Date.now() - CLOCK_MARGIN).toISOString();
  const received = await receiveIssues(project, listed.issues);
  if (feed && page === 1) since = await catchUp(project, issues, since);
  if (page === 1 && !listed.hasMore && !describeFilter(filter)) dropAllBut(project, remote, listed.issues);
  feeds.save(feedName(remote), { login, since });
  project.engine.changed();
  return { received, hasMore: listed.hasMore };
}

/** Turns the listing off. Issues with a job or an edit stay. */
export function stopListing(project: Project, remote: ForgeRepository): void {
  const { store, engine } = project;
  store.transaction(() => {
    store.issues.feeds.remove(feedName(remote));
    for (const source of store.issues.sources.list())
      if (isMereCopy(project, source)) store.issues.remove(source.issueId);
  });
  engine.changed();
}

const usingCopy = (error: unknown) => `${problemOf(error).message} The stored copy of the issue is used.`;

/** The issue that the user has named, with its comments. While GitHub is out of reach, a stored copy does. */
export async function fetchIssue(
  project: Project,
  { host, owner, repository, number }: IssueReference,
  options: ConnectOptions,
): Promise<{ issue: Issue; warning?: string }> {
  const { issues } = project.store;
  const place =
    host && owner && repository
      ? { host, owner, repo: repository }
      : { ...(await project.forge.home()), ...(owner && repository && { owner, repo: repository }) };
  try {
    const fetched = await (await open(project, place, options)).get(number);
    const [received] = (await receiveIssues(project, [fetched])) as [Received];
    return { issue: received.issue };
  } catch (error) {
    const source = issues.sources.withKey(keyOf({ ...place, repository: place.repo, number }));
    if (!source || !(error instanceof GitHubError) || error.problem.kind === 'input') throw error;
    return { issue: issues.get(source.issueId), warning: usingCopy(error) };
  }
}

/** Before a job, reads a listed issue and its comments anew. It returns what went wrong, as that stops no job. */
export async function freshenIssue(project: Project, id: string): Promise<string | undefined> {
  const { origin } = project.store.issues.get(id);
  const remote = origin && (await project.forge.remotes())[0];
  if (!remote || remote.host !== origin.host || !isListed(project, remote)) return undefined;
  const options = { signIn: 'silent', patienceSeconds: PATIENCE_SECONDS } as const;
  return fetchIssue(project, origin, options).then(({ warning }) => warning, usingCopy);
}
