import { withProof, type DeliveryPreview, type DeliveryRequest } from '../../domain/delivery';
import { fullName, forgeTerms, type ForgeKind, type ForgeRepository } from '../../domain/forge';
import type { Job, JobChanges } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { redact } from '../../domain/redact';

import { changedPaths } from '../../git/changes';
import { commitTree, treeOf } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { mergeBase } from '../../git/repository';
import { keptCommits } from '../jobs/changes';
import { freshnessFor } from '../jobs/freshness';
import type { Project } from '../project';
import { remoteBranchOf } from './branch';
import {
  checkTarget,
  editWarnings,
  explainConflicts,
  explainSecrets,
  filesWithNewSecrets,
  NOTHING_TO_DELIVER,
  ownWork,
  ownWorkWarnings,
} from './warnings';
import { closingReference, descriptionPartsOf, proofSection, changeSummaryOf } from './description';
import { findDestination, type Destination } from './destination';
import { proofStatusOf } from './proof-status';
import type { DeliveryLease } from './hold';
import { mergeResult } from './merge-result';
import { commitMessage, textOfMessage } from './message';
import { checkOpen, fetchPushed, joinWithPushed, publish } from './publish';
import { fillPullRequestTemplate, templateAt } from './template';

const OWN_WORK = 'uncommitted or unpushed';
const upToDate = (kind?: ForgeKind) =>
  `The ${forgeTerms(kind).pullRequest} already has this change. Only the proof in its description is updated.`;

/** The change alone, on the first of `commits` that it fits. */
async function carry({ checkout, base }: Job, kept: string, [onto, ...others]: [string, ...string[]]) {
  const first = { onto, ...(await mergeTrees(checkout, base.commit, onto, kept)) };
  for (const other of first.conflicts.length > 0 ? others : []) {
    const merged = await mergeTrees(checkout, base.commit, other, kept);
    if (merged.conflicts.length === 0) return { onto: other, ...merged };
  }
  return first;
}

/** All that can be said of a pull request for the branch at `tip` without asking the forge. */
export async function draftPullRequest(
  project: Project,
  job: Job,
  { home, tip, target }: { home?: ForgeRepository & { kind: ForgeKind }; tip: string; target: string },
) {
  const { checkout, base, delivery } = job;
  const { accepted, kept } = await keptCommits(job);
  // Where the tests ran, as nearly as can be without any commit that the user has not pushed.
  const shared = (await mergeBase(checkout, base.head, tip)) ?? tip;
  const { onto, tree, conflicts } = await carry(
    job,
    kept,
    delivery?.sent ? [delivery.sent.onto] : [shared, tip],
  );
  const carried = await commitTree(checkout, tree, onto, 'The whole change');
  const isUpdate = delivery?.pullRequest !== undefined;
  const paths = await changedPaths(checkout, (isUpdate && delivery.sent?.carried) || onto, carried);
  const own = await ownWork(job, kept, onto, shared);
  const merged = await mergeResult(job, onto, tree, tip);
  const result = { ...merged, unmerged: [...conflicts, ...merged.unmerged] };
  const status = await proofStatusOf(job, result, own);
  const secrets = conflicts.length > 0 ? [] : await filesWithNewSecrets(checkout, onto, carried);

  const { title, type, problem, change } = changeSummaryOf(job);
  const message = await commitMessage(checkout, {
    type,
    paths,
    ...(isUpdate
      ? { title: 'Address review comments', paragraphs: [] }
      : { title, paragraphs: [problem, change] }),
  });
  const parts = descriptionPartsOf(
    job,
    status,
    closingReference(project.store.issues.get(job.issueId).origin, home),
  );
  const isEmpty = paths.length + conflicts.length === 0;
  const preview: DeliveryPreview = {
    target,
    branch: remoteBranchOf(project, job),
    title: message.title,
    body: isUpdate
      ? message.body
      : fillPullRequestTemplate(await templateAt(checkout, tip, home?.kind), parts),
    paths,
    written: [],
    obstacles: [
      ...(isEmpty && !isUpdate ? [NOTHING_TO_DELIVER] : []),
      ...explainConflicts(conflicts, own, OWN_WORK, target),
      ...(secrets.length > 0 ? [explainSecrets(secrets, 'Reject that hunk')] : []),
    ],
    cautions: [
      ...(isEmpty && isUpdate ? [upToDate(home?.kind)] : []),
      ...ownWorkWarnings(own, OWN_WORK),
      ...(await editWarnings(job, { accepted, kept })),
      ...status.cautions,
    ],
    doubt: status.doubt,
    stale: status.isStale,
  };
  return { preview, onto, carried, message, result, proof: parts.proof };
}

export async function preparePullRequest(
  project: Project,
  job: Job,
  base: string | undefined,
  signal?: AbortSignal,
) {
  const { sent, source, pullRequest } = job.delivery ?? {};
  const wanted = pullRequest ? base : (base ?? job.delivery?.base);
  const destination = await findDestination(project, job.id, { base: wanted, pullRequest, signal });
  const { home, tip, pull } = destination;
  if (pull) checkOpen(pull, pullRequest?.forge);
  // What others have pushed is part of what would be merged.
  if (sent && source)
    await fetchPushed(
      { root: job.checkout, jobId: job.id, branch: remoteBranchOf(project, job) },
      await destination.gitRemote(source),
    );
  const target = `${fullName(home)}:${destination.base}`;
  return {
    destination,
    ...(await draftPullRequest(project, job, {
      home: { ...home, kind: destination.client.server.kind },
      tip,
      target,
    })),
  };
}

const forkWarning = ({ home }: Destination) =>
  `You cannot push to ${fullName(home)}, so the branch will be pushed to your fork, which is created if needed.`;

export async function previewPullRequest(
  project: Project,
  job: Job,
  base?: string,
): Promise<DeliveryPreview> {
  const { preview, destination, onto, carried } = await preparePullRequest(project, job, base);
  const { checkout: root, id: jobId, delivery = {} } = job;
  const branch = remoteBranchOf(project, job);
  if (destination.needsFork && !delivery.sent) preview.cautions.push(forkWarning(destination));
  if (delivery.sent && delivery.source && preview.obstacles.length === 0) {
    const end = await destination.gitRemote(delivery.source);
    const { obstacle } = await joinWithPushed({ root, jobId, branch, onto, carried }, end, delivery);
    if (obstacle) preview.obstacles.push(obstacle);
  }
  return preview;
}

/** Opens the job's pull request, or adds a commit to it. `unattended`: nobody has read the warnings. */
export async function sendPullRequest(
  project: Project,
  job: Job,
  request: DeliveryRequest,
  lease: DeliveryLease,
  unattended = false,
): Promise<JobChanges> {
  const { delivery = {} } = job;
  const prepared = await preparePullRequest(project, job, request.base, lease.signal);
  const { destination, preview, onto, carried, message } = prepared;
  if (preview.obstacles.length > 0) throw badInput(preview.obstacles.join(' '));
  checkTarget(request, preview);
  if (unattended && preview.doubt) throw badInput(preview.cautions.join(' '));

  const { title = preview.title, body = preview.body, draft = false } = request;
  // After a crash, the name may be one that was typed and pushed, but not yet stored as sent.
  const branch = remoteBranchOf(
    project,
    job,
    request.branch ?? (delivery.problem ? undefined : delivery.branch),
  );
  if (request.branch && request.branch !== branch)
    throw badInput(`The change was already pushed to ${branch}, so its branch cannot be renamed.`);
  const publishing = {
    root: job.checkout,
    jobId: job.id,
    branch,
    isNamed: branch !== job.branch,
    onto,
    carried,
    message: textOfMessage({ title, body: delivery.pullRequest && !request.reword ? body : message.body }),
    title,
    // The text may be from an earlier preview, of other code.
    description: preview.doubt ? withProof(body, prepared.proof) : body,
    draft,
  };
  const { pullRequest, pull, sent } = await publish(publishing, destination, delivery, lease);
  // A hook may have changed the commit.
  const { tree } = await mergeResult(
    { ...job, delivery: { sent } },
    onto,
    await treeOf(job.checkout, carried),
    destination.tip,
  );
  const proof = proofSection(freshnessFor(job, tree));
  const given = request.reword ? request : undefined;
  const description = given?.body === undefined ? pull.body : redact(given.body);
  const words = {
    title: given?.title === undefined ? pull.title : redact(given.title),
    body:
      delivery.pullRequest || proof !== prepared.proof || preview.doubt
        ? withProof(description, proof)
        : description,
  };
  if (words.title !== pull.title || words.body !== pull.body)
    await destination.client.pulls.reword(pullRequest, { ...words, draft: pull.draft });
  // What the forge said was about the commit before.
  return { delivery: { progress: undefined } };
}
