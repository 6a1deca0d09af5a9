import { mkdtemp } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import type { DeliveryRequest, PullRequest } from '../../domain/delivery';
import { fullName } from '../../domain/forge';
import type { Job } from '../../domain/job';
import { badInput } from '../../domain/problem';
import { patchBetween } from '../../git/changes';
import { commitTree, writeTree } from '../../git/commits';
import { contains, resolveCommit } from '../../git/repository';
import { git } from '../../git/run';
import { Worktree } from '../../git/worktree';
import { newId } from '../../store/columns';
import type { Project } from '../project';
import { findDestination } from './destination';
import type { Held } from './hold';
import { textOfMessage } from './message';
import { publish } from './publish';
import { draftPullRequest } from './pull-request';

/**
 * A pull request as a file, so that the machine that ran the tests needs no right to write. What those tests could
 * put here is what any pull request could hold: it names no path, no repository, and no branch but one of ours.
 */
export const Handover = z.object({
  branch: z.string().regex(/^fixwright[/-][a-z\d-]+$/),
  onto: z.string().regex(/^[\da-f]{40,64}$/),
  title: z.string().min(1),
  description: z.string(),
  message: z.string().min(1),
  patch: z.string().min(1),
});
export type Handover = z.infer<typeof Handover>;

/** Sends nothing, and needs no token. */
export async function makeHandover(project: Project, job: Job, { title, body }: Partial<DeliveryRequest>) {
  const { checkout, base, branch } = job;
  const [home] = await project.forge.remotes();
  const { preview, onto, carried, message } = await draftPullRequest(project, job, {
    home,
    tip: base.head,
    target: 'HEAD',
  });
  if (preview.obstacles.length > 0) throw badInput(preview.obstacles.join(' '));
  const handover: Handover = {
    branch,
    onto,
    title: title ?? preview.title,
    description: body ?? preview.body,
    message: textOfMessage({ ...message, title: title ?? message.title }),
    patch: await patchBetween(checkout, onto, carried),
  };
  return { handover, preview };
}

/** Opens the pull request from any clone. With nothing stored, GitHub alone says how far an earlier try came. */
export async function openHandover(
  project: Project,
  { patch, ...handover }: Handover,
  { base, draft = false }: Partial<DeliveryRequest>,
): Promise<PullRequest> {
  const { root } = project.repository;
  const { onto } = handover;
  const jobId = newId();
  const folder = await mkdtemp(path.join(os.tmpdir(), 'fixwright-'));
  const worktree = new Worktree(root, folder, { id: jobId, branch: `${handover.branch}-${jobId}` });
  const { signal } = new AbortController();
  const held: Held = {
    signal,
    save: () => undefined,
    atDesk: (parent, commit) => worktree.moveTo(parent).then(() => commit({ root, folder })),
  };
  try {
    const destination = await findDestination(project, jobId, { base });
    if (!(await resolveCommit(root, onto)) || !(await contains(root, destination.tip, onto))) {
      throw badInput(
        `The change was made on commit ${onto.slice(0, 7)}, which this clone does not find in ${fullName(destination.home)}:${destination.base}. Push that commit, name the base branch, or clone with the whole history.`,
      );
    }
    const tree = await writeTree(root, async (env) => {
      await git(root, ['read-tree', onto], { env });
      await git(root, ['apply', '--cached', '--whitespace=nowarn', '-'], { env, input: patch });
    });
    const carried = await commitTree(root, tree, onto, 'The whole change');
    return (await publish({ ...handover, root, jobId, carried, draft }, destination, {}, held)).pullRequest;
  } finally {
    await worktree.remove();
  }
}
