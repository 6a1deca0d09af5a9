import { listed } from '../../domain/text';
import { ownersOfCommits } from '../../git/commits';
import type { Project } from '../project';

/** A copy of a repository has the commits of its jobs, but not the jobs. */
export async function explainUnknownJobs({ store, repository }: Project): Promise<string | undefined> {
  const owners = await ownersOfCommits(repository.root);
  const ids = owners.filter((id) => !store.jobs.find(id) && !store.stacks.has(id));
  if (ids.length === 0) return undefined;
  return (
    `This repository has commits of jobs that are not known here (${listed(ids)}). ` +
    'It may be a copy: jobs stay with the original. If it replaces that, put it at the original’s path and open it there once. ' +
    'If FIXWRIGHT_HOME was different, set that again. If they are unwanted, delete their refs under refs/fixwright.'
  );
}
