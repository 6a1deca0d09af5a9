// No list of changes has an issue that was deleted or moved; only its absence from the list of open ones shows that.
import type { ForgeRepository } from '../../domain/forge';
import type { ForgeIssues, ListedIssue } from '../../forge/client';
import type { Page } from '../../forge/pages';
import type { IssueSource } from '../../store/issue-sources';
import type { Project } from '../project';
import { isEditedHere } from './edits';

const MAX_PAGES = 200;

export const feedName = ({ host, owner, repo }: ForgeRepository) => `${host}/${owner}/${repo}`.toLowerCase();

/** A copy with no edits or jobs of the user's, which can therefore be deleted. */
export const isUneditedCopy = ({ store }: Project, source: IssueSource) =>
  source.file === undefined &&
  !isEditedHere(store.issues.get(source.issueId), source) &&
  store.jobs.ofIssue(source.issueId).length === 0 &&
  store.images.list(['issue', source.issueId]).length === 0;

/** Drops the copies that the list lacks. With `issues`, it reads on from `first` as far back as any copy goes. */
export async function dropMissing(
  project: Project,
  remote: ForgeRepository,
  first: Page<ListedIssue>,
  issues?: ForgeIssues,
) {
  const store = project.store.issues;
  const own = store.sources.list().filter(({ key }) => key?.startsWith(`${feedName(remote)}#`));
  const unseen = new Map(own.map((source) => [source.key, source]));
  const oldest = issues ? store.oldestFrom(`${feedName(remote)}#`) : Infinity;
  let reached = Infinity;
  for (let [page, number] = [first, 1]; ; number++) {
    for (const { key, createdAt = reached } of page.items) {
      unseen.delete(key);
      reached = Math.min(reached, createdAt);
    }
    if (!page.hasMore) reached = -Infinity;
    if (!page.hasMore || !issues || unseen.size === 0 || reached < oldest || number === MAX_PAGES) break;
    page = await issues.page(remote, { words: [], labels: [] }, number + 1);
  }
  project.store.transaction(() => {
    for (const source of unseen.values()) {
      const isGone = store.has(source.issueId) && store.get(source.issueId).createdAt > reached;
      if (isGone && isUneditedCopy(project, source)) store.remove(source.issueId);
    }
  });
}
