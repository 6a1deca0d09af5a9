import { IssueDraft, MAX_ISSUE_CHARACTERS, type Issue, type Priority } from '../../domain/issues/issue';
import { IssueQuery } from '../../domain/issues/list';
import { badInput } from '../../domain/problem';
import type { IssueRow } from '../../protocol/job-view';
import { discardJob } from '../jobs/discard';
import type { Project } from '../project';

export function checkIssue({ title, body }: { title: string; body: string }): void {
  if (!title.trim()) throw badInput('The issue is empty. Describe the bug or the feature.');
  if (title.length + body.length > MAX_ISSUE_CHARACTERS) {
    throw badInput(
      `The issue is longer than ${MAX_ISSUE_CHARACTERS.toLocaleString('en')} characters. Shorten its logs.`,
    );
  }
}

/** Each with its newest job in this checkout. */
export const listIssues = ({ store, repository }: Project, query: Partial<IssueQuery> = {}): IssueRow[] =>
  store.issues.find(repository.root, IssueQuery.parse(query));

export const countIssues = ({ store }: Project, query: Partial<IssueQuery> = {}): number =>
  store.issues.count(IssueQuery.parse(query));

export const newestJob = ({ store, repository }: Project, issueId: string) =>
  store.jobs.ofIssue(issueId).findLast(({ checkout }) => checkout === repository.root);

export function createIssue({ store, engine }: Project, draft: IssueDraft & Partial<Issue>): Issue {
  checkIssue(draft);
  const issue = store.issues.add(draft);
  engine.changed();
  return issue;
}

/** The same text again is the same issue. */
export const findOrCreateIssue = (project: Project, draft: IssueDraft): Issue =>
  project.store.issues.withText(draft) ?? createIssue(project, draft);

export function setPriority({ store, engine }: Project, ids: string[], priority: Priority): void {
  store.transaction(() => {
    for (const id of ids) store.issues.save({ ...store.issues.get(id), priority });
  });
  engine.changed();
}

export function updateIssue(
  { store, engine }: Project,
  id: string,
  changes: Partial<IssueDraft & Pick<Issue, 'status'>>,
): Issue {
  const issue = store.transaction(() => {
    const stored = store.issues.get(id);
    const changed = {
      ...stored,
      ...IssueDraft.parse({ ...stored, ...changes }),
      status: changes.status ?? stored.status,
    };
    checkIssue(changed);
    store.issues.save(changed);
    return changed;
  });
  engine.changed();
  return issue;
}

/** Its jobs go with it, worktrees and branches included. */
export async function deleteIssue(project: Project, id: string): Promise<void> {
  for (const job of project.store.jobs.ofIssue(id)) await discardJob(project, job.id);
  project.store.issues.remove(id);
  project.engine.changed();
}

export const getIssue = ({ store }: Project, id: string): Issue => store.issues.get(id);

/** By its id, or by the key that it had where it was imported from. */
export function findIssue({ store }: Project, name: string): Issue | undefined {
  const id = store.issues.sources.withKey(name.toUpperCase())?.issueId ?? name;
  return store.issues.has(id) ? store.issues.get(id) : undefined;
}

export const listLabels = ({ store }: Project): string[] => store.issues.labels();

export const countWaitingIssues = ({ store, repository }: Project): number =>
  store.issues.countWaiting(repository.root);

export const knowsForgeAccount = ({ store }: Project): boolean => store.issues.feeds.hasAccount();

export const hasIssues = ({ store }: Project): boolean => !store.issues.isEmpty();

export const newestJobStatuses = ({ store, repository }: Project) =>
  store.issues.newestJobStatuses(repository.root);
