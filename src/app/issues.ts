import { IssueDraft, MAX_ISSUE_CHARACTERS, type Issue } from '../domain/issue';
import { badInput } from '../domain/problem';
import type { IssueRow } from '../domain/view';
import { discardJob } from './discard-job';
import type { Project } from './project';

export function checkIssue({ title, body }: { title: string; body: string }): void {
  if (!title.trim()) throw badInput('The issue is empty. Say in a line what is wrong or wanted.');
  if (title.length + body.length > MAX_ISSUE_CHARACTERS) {
    throw badInput(
      `The issue is longer than ${MAX_ISSUE_CHARACTERS.toLocaleString('en')} characters. Shorten its logs.`,
    );
  }
}

/** Open ones first, by priority, each with its newest job in this checkout. */
export function listIssues({ store, repository }: Project): IssueRow[] {
  const newest = new Map(store.jobs.summaries(repository.root).map(({ issueId, ...job }) => [issueId, job]));
  return store.issues.list().map((issue) => ({ issue, job: newest.get(issue.id) }));
}

export function createIssue({ store, engine }: Project, draft: IssueDraft & Partial<Issue>): Issue {
  checkIssue(draft);
  const issue = store.issues.add(draft);
  engine.changed();
  return issue;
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
