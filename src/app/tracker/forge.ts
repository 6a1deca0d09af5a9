import type { ForgeRepository } from '../../domain/forge';
import { MAX_ISSUE_CHARACTERS, type Issue } from '../../domain/issues/issue';
import { describeFilter, type IssueFilter } from '../../domain/issues/list';
import { badInput, problemOf } from '../../domain/problem';
import type { ForgeIssues, ListedIssue } from '../../forge/client';
import { ForgeError } from '../../forge/errors';
import type { ConnectOptions } from '../../forge/forge';
import { keyOf, type IssueReference } from '../../forge/issues/reference';
import { pathOn } from '../../forge/servers';
import type { Project } from '../project';
import { dropMissing, feedName, isUneditedCopy } from './prune';
import { receiveIssues, type ReceivedIssue } from './receive';

const DAY = 24 * 60 * 60 * 1000;
/** This clock and the forge's may differ, so the first look for changes reaches back this far. */
const CLOCK_MARGIN = DAY;
/** A list can be asked for again, so nobody is kept waiting for a rate limit. */
const MAX_WAIT_SECONDS = 5;

/** Whether the user has asked to see this repository's issues. Until then the forge is not asked for them. */
export const isListed = ({ store }: Project, repository: ForgeRepository) =>
  store.issues.feeds.find(feedName(repository)) !== undefined;

/** Brings the stored copies up to date, and drops those that have been closed. */
async function catchUp(
  project: Project,
  issues: ForgeIssues,
  remote: ForgeRepository,
  since: string,
): Promise<string> {
  const { store } = project;
  const changed = await issues.changedSince(remote, since);
  const stored = changed.issues.filter(({ key }) => store.issues.sources.withKey(key));
  await receiveIssues(project, stored);
  store.transaction(() => {
    for (const { key, status } of stored) {
      const source = store.issues.sources.withKey(key);
      if (source && status === 'closed' && isUneditedCopy(project, source))
        store.issues.remove(source.issueId);
    }
  });
  return changed.since;
}

interface Loading extends ConnectOptions {
  filter: IssueFilter;
  page: number;
  /** Looks for deleted issues beyond the first page now. Otherwise that is done once a day. */
  isThorough?: boolean;
}

/** Stores one page of the remote's open issues, and turns their listing on. The first page also catches up. */
export async function loadIssues(
  project: Project,
  { filter, page, isThorough, ...options }: Loading,
): Promise<{ received: ReceivedIssue[]; hasMore: boolean }> {
  const { forge, store } = project;
  const remote = await forge.home();
  const client = await forge.connect(remote.host, { maxWaitSeconds: MAX_WAIT_SECONDS, ...options });
  const feed = store.issues.feeds.find(feedName(remote));
  // A token that is no person's, as in GitHub Actions, has no name.
  const login = (page === 1 && client.token && (await client.login().catch(() => undefined))) || feed?.login;
  if (filter.mine && !login)
    throw badInput(`Sign in to list your own issues. ${forge.signInAdvice(remote.host)}`);
  const search = {
    words: filter.text.split(/\s+/).filter(Boolean),
    labels: filter.labels,
    assignee: filter.mine ? login : undefined,
  };
  const listed = await client.issues.page(remote, search, page);
  const { since: before = new Date(Date.now() - CLOCK_MARGIN).toISOString(), prunedAt = 0 } = feed ?? {};
  const received = await receiveIssues(project, listed.items);
  const since = feed && page === 1 ? await catchUp(project, client.issues, remote, before) : before;
  const isFirstOfAll = page === 1 && !describeFilter(filter);
  const readsOn = isFirstOfAll && (isThorough === true || Date.now() - prunedAt > DAY);
  store.issues.feeds.save(feedName(remote), { login, since, prunedAt: readsOn ? Date.now() : prunedAt });
  if (isFirstOfAll) await dropMissing(project, remote, listed, readsOn ? client.issues : undefined);
  project.engine.changed();
  return { received, hasMore: listed.hasMore };
}

/** Turns the listing off. Issues with a job or an edit stay. */
export function stopListing(project: Project, remote: ForgeRepository): void {
  const { store, engine } = project;
  store.transaction(() => {
    store.issues.feeds.remove(feedName(remote));
    for (const source of store.issues.sources.list())
      if (isUneditedCopy(project, source)) store.issues.remove(source.issueId);
  });
  engine.changed();
}

const usingCopy = (error: unknown) => `${problemOf(error).message} The stored copy of the issue is used.`;

async function readWhole(issues: ForgeIssues, place: ForgeRepository, number: number): Promise<ListedIssue> {
  const issue = await issues.get(place, number);
  if (!issue) throw badInput(`#${number} is a pull request. Name an issue.`);
  const comments = issue.comments ?? (await issues.comments(place, number));
  let room = MAX_ISSUE_CHARACTERS / 2 - (issue.body?.length ?? 0);
  return { ...issue, comments: comments.filter(({ body }) => (room -= body.length) >= 0) };
}

/** The issue that the user has named, with its comments. If the forge is unreachable, the stored copy is used. */
export async function fetchIssue(
  project: Project,
  { host, owner, repository, number }: IssueReference,
  options: ConnectOptions,
): Promise<{ issue: Issue; warning?: string }> {
  const { issues } = project.store;
  const place =
    host && owner && repository
      ? { host, owner: pathOn(project.forge.serverAt(host), owner), repo: repository }
      : { ...(await project.forge.home()), ...(owner && repository && { owner, repo: repository }) };
  try {
    const fetched = await readWhole((await project.forge.connect(place.host, options)).issues, place, number);
    const [received] = (await receiveIssues(project, [fetched])) as [ReceivedIssue];
    return { issue: received.issue };
  } catch (error) {
    const source = issues.sources.withKey(keyOf({ ...place, repository: place.repo, number }));
    if (!source || !(error instanceof ForgeError) || error.problem.kind === 'input') throw error;
    return { issue: issues.get(source.issueId), warning: usingCopy(error) };
  }
}

/** Before a job, reads a listed issue and its comments again. Returns any error, since that does not stop a job. */
export async function refreshIssue(project: Project, id: string): Promise<string | undefined> {
  const { origin } = project.store.issues.get(id);
  const remote = origin && (await project.forge.remotes())[0];
  if (!remote || remote.host !== origin.host || !isListed(project, remote)) return undefined;
  const options = { signIn: 'silent', maxWaitSeconds: MAX_WAIT_SECONDS } as const;
  return fetchIssue(project, origin, options).then(({ warning }) => warning, usingCopy);
}
