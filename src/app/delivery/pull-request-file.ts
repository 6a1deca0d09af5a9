import { mkdtemp } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { withProof, type DeliveryRequest, type PullRequest } from '../../domain/delivery';
import { fullName } from '../../domain/forge';
import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';

import { patchBetween } from '../../git/changes';
import { commitTree, haveSameFiles, writeTree } from '../../git/commits';
import { contains, resolveCommit } from '../../git/repository';
import { git } from '../../git/run';
import { Worktree } from '../../git/worktree';
import { newId } from '../../store/columns';
import type { Project } from '../project';
import { STALE_SECTION } from './description';
import { findDestination } from './destination';
import type { DeliveryLease } from './hold';
import { textOfMessage } from './message';
import { publish } from './publish';
import { draftPullRequest } from './pull-request';

/**
 * A pull request as a file, so that the machine that ran the tests needs no right to write. What those tests could put
 * here is what any pull request could contain: it names no path, no repository, and no branch but one of ours.
 */
export const PullRequestFile = z.object({
  branch: z.string().regex(/^fixwright[/-][a-z\d-]+$/),
  onto: z.string().regex(/^[\da-f]{40,64}$/),
  title: z.string().min(1),
  description: z.string(),
  message: z.string().min(1),
  patch: z.string().min(1),
});
export type PullRequestFile = z.infer<typeof PullRequestFile>;

/** Sends nothing, and needs no token. */
export async function draftPullRequestFile(project: Project, job: Job) {
  const [home] = await project.forge.remotes();
  return draftPullRequest(project, job, { home, tip: job.base.head, target: 'HEAD' });
}

export async function makePullRequestFile(
  project: Project,
  job: Job,
  { title, body }: Partial<DeliveryRequest>,
): Promise<PullRequestFile> {
  const { checkout, branch } = job;
  const { preview, onto, carried, message } = await draftPullRequestFile(project, job);
  if (preview.obstacles.length > 0) throw badInput(preview.obstacles.join(' '));
  return {
    branch,
    onto,
    title: title ?? preview.title,
    description: body ?? preview.body,
    message: textOfMessage({ ...message, title: title ?? message.title }),
    patch: await patchBetween(checkout, onto, carried),
  };
}

/** Opens the pull request from any clone. With nothing stored, the forge alone says how far an earlier try came. */
export async function openPullRequestFile(
  project: Project,
  { patch, ...exported }: PullRequestFile,
  { base, branch = exported.branch, draft = false }: Partial<DeliveryRequest>,
): Promise<{ pullRequest: PullRequest; isStale: boolean }> {
  const { root } = project.repository;
  const { onto } = exported;
  const jobId = newId();
  const folder = await mkdtemp(path.join(os.tmpdir(), 'fixwright-'));
  const worktree = new Worktree(root, folder, { id: jobId, branch: `${exported.branch}-${jobId}` });
  const { signal } = new AbortController();
  const lease: DeliveryLease = {
    signal,
    save: () => undefined,
    commitContext: (parent, commit) => worktree.moveTo(parent).then(() => commit({ root, folder })),
  };
  try {
    const destination = await findDestination(project, jobId, { base });
    if (!(await resolveCommit(root, onto)) || !(await contains(root, destination.tip, onto))) {
      throw badInput(
        `The change was made on commit ${onto.slice(0, 7)}, which is not in ${fullName(destination.home)}:${destination.base}. Push that commit, name the base branch, or clone with the full history.`,
      );
    }
    const tree = await writeTree(root, async (env) => {
      await git(root, ['read-tree', onto], { env });
      await git(root, ['apply', '--cached', '--whitespace=nowarn', '-'], { env, input: patch });
    });
    const carried = await commitTree(root, tree, onto, 'The whole change');
    const stale = (text: string) => withProof(text, STALE_SECTION);
    const hasMoved = !(await haveSameFiles(root, destination.tip, onto));
    const description = hasMoved ? stale(exported.description) : exported.description;
    const publishing = {
      ...exported,
      branch,
      isNamed: branch !== exported.branch,
      description,
      root,
      jobId,
      carried,
      draft,
    };
    const { pullRequest, pull, sent } = await publish(publishing, destination, {}, lease);
    // A hook may have changed the commit, or an earlier try have opened it before the base moved.
    const isStale = hasMoved || (sent !== undefined && !(await haveSameFiles(root, sent.commit, carried)));
    const { body } = pull;
    if (isStale && stale(body) !== body)
      await destination.client.pulls.reword(pullRequest, {
        title: pull.title,
        draft: pull.draft,
        body: stale(body),
      });
    return { pullRequest, isStale };
  } finally {
    await worktree.remove();
  }
}
