import type { DeliveryPreview, DeliveryRequest } from '../../domain/delivery';
import type { Job, JobChanges } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { haveSameFiles, keepCommit } from '../../git/commits';
import { advanceCheckout, checkoutObstacles, previewLanding } from '../../git/land';
import { contains, resolveCommit } from '../../git/repository';
import { commitAsUser, GitCommandError, mergeAsUser } from '../../git/user';
import { keptCommits, offeredChanges } from '../jobs/changes';
import type { Project } from '../project';
import {
  checkTarget,
  editWarnings,
  explainConflicts,
  NOTHING_TO_DELIVER,
  ownWork,
  ownWorkWarnings,
} from './warnings';
import { closingReference, changeSummaryOf } from './description';
import { proofStatusOf } from './proof-status';
import type { DeliveryLease } from './hold';
import { commitMessage, textOfMessage } from './message';

const OWN_WORK = 'uncommitted';

export async function prepareApply({ store, forge }: Project, job: Job) {
  const { checkout, base } = job;
  const { accepted, kept } = await keptCommits(job);
  const landing = await previewLanding(checkout, { from: base.commit, to: kept, written: accepted });
  const { branch, paths, conflicts, written } = landing;
  const own = await ownWork(job, kept, landing.head, base.head);
  const result = { tree: landing.tree, base: landing.head, unmerged: conflicts };
  const status = await proofStatusOf(job, result, own);

  const { title, type, problem, change } = changeSummaryOf(job);
  const message = await commitMessage(checkout, { title, type, paths, paragraphs: [problem, change] });
  const { origin } = store.issues.get(job.issueId);
  const closing = closingReference(origin, origin && (await forge.remotes())[0]);
  const preview: DeliveryPreview = {
    target: branch,
    mergeTitle: `Merge branch '${job.branch}'`,
    title: message.title,
    body: `${message.body}\n\n${closing}`.trim(),
    paths,
    written,
    obstacles: [
      ...(paths.length + conflicts.length === 0 ? [NOTHING_TO_DELIVER] : []),
      ...explainConflicts(conflicts, own, OWN_WORK, branch),
      ...checkoutObstacles(landing),
    ],
    cautions: [
      ...ownWorkWarnings(own, OWN_WORK),
      ...(await editWarnings(job, { accepted, kept })),
      ...status.cautions,
    ],
    doubt: status.doubt,
    stale: status.isStale,
  };
  return { preview, landing, result };
}

async function commitAndAdvance(project: Project, job: Job, request: DeliveryRequest, lease: DeliveryLease) {
  const { preview, landing } = await prepareApply(project, job);
  if (preview.obstacles.length > 0) throw badInput(preview.obstacles.join(' '));
  checkTarget(request, preview);
  const { head, branch, tree, change } = landing;
  const title = request.title ?? preview.title;
  const message = textOfMessage({ title, body: request.body ?? preview.body });

  const earlier = job.delivery?.landing;
  const isMade = earlier?.head === head && earlier.message === message && earlier.way === request.way;
  const commit =
    isMade && (await haveSameFiles(job.checkout, earlier.kept, change.to))
      ? earlier.commit
      : await lease.commitContext(head, async (context) => {
          const fix = await commitAsUser(context, tree, message);
          if (request.way === 'squash') return fix;
          const merge = async (words: string) => {
            await project.worktreeOf(job).visit(head);
            return mergeAsUser(context, fix, words);
          };
          if (request.mergeTitle) return merge(request.mergeTitle);
          // A hook that has just accepted the commit's subject will accept it again.
          return merge(`${preview.mergeTitle ?? ''}\n\n${title}`).catch((error: unknown) => {
            if (error instanceof GitCommandError) return merge(title);
            throw error;
          });
        });
  await keepCommit(job.checkout, job.id, commit);
  lease.save({ landing: { way: request.way, commit, head, branch, kept: change.to, message } });
  await advanceCheckout(job.checkout, landing, commit);
  return { commit, branch };
}

/** The commit of an earlier try, if it reached its branch before that try was cut short. */
export async function alreadyApplied({ checkout, delivery }: Job) {
  if (!delivery?.landing) return undefined;
  const { commit, branch } = delivery.landing;
  const tip = await resolveCommit(checkout, `refs/heads/${branch}`);
  return tip && (await contains(checkout, tip, commit)) ? { commit, branch } : undefined;
}

/** Commits the kept hunks on the user's branch. Only then do the job's worktree and branch get removed. */
export async function apply(
  project: Project,
  job: Job,
  request: DeliveryRequest,
  lease: DeliveryLease,
): Promise<JobChanges> {
  const applied = (await alreadyApplied(job)) ?? (await commitAndAdvance(project, job, request, lease));
  await project.worktreeOf(job).removeCheckout();
  const { issues } = project.store;
  issues.save({ ...issues.get(job.issueId), status: 'closed' });
  const hunks = (await offeredChanges(job)).flatMap((change) => change.hunks);
  const decisions = Object.fromEntries(hunks.map(({ id }) => [id, job.decisions[id] ?? 'accepted'] as const));
  return { decisions, delivery: { applied, landing: undefined } };
}
