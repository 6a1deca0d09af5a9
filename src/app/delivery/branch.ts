import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { DEFAULT_BRANCH_PATTERN } from '../../domain/settings';
import { git } from '../../git/run';
import type { Project } from '../project';

/** One of our own branches, as the user's pattern names it. */
export function nameByPattern({ host }: Project, branch: string, issue: string): string {
  const { branchPattern } = host.settings();
  if (branchPattern === DEFAULT_BRANCH_PATTERN) return branch;
  return branchPattern
    .replace(/\{issue\}([-_/]?)/g, issue && `${issue}$1`)
    .replaceAll('{name}', branch.replace(/^fixwright[/-]/, ''));
}

/** The name of the job's branch on the forge. It can change until a commit has got there. */
export function remoteBranchOf(project: Project, job: Job, typed?: string): string {
  const { sent, branch } = job.delivery ?? {};
  if (sent) return branch ?? job.branch;
  const { issues } = project.store;
  const trackerKey = /^\w+-\d+$/.exec(issues.sources.of(job.issueId)?.key ?? '')?.[0];
  return (
    typed ??
    nameByPattern(project, job.branch, String(issues.get(job.issueId).origin?.number ?? trackerKey ?? ''))
  );
}

export async function checkBranchName(root: string, branch: string): Promise<void> {
  const normal = await git(root, ['check-ref-format', '--normalize', `refs/heads/${branch}`], {
    accept: [1],
  });
  if (normal !== `refs/heads/${branch}` || branch.startsWith('-'))
    throw badInput(`"${branch}" is not a valid branch name. Remove spaces, "..", and any of ~ ^ : ? * [ \\.`);
}
