import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { getJob } from '../../app/jobs/read';
import { actOnJob } from '../../app/jobs/act';
import { keptCommits, offeredChanges, patchOf } from '../../app/jobs/changes';
import { deliverableJob, previewDelivery } from '../../app/delivery/deliver';
import {
  draftPullRequestFile,
  PullRequestFile,
  makePullRequestFile,
  openPullRequestFile,
} from '../../app/delivery/pull-request-file';
import { freshnessFor, freshnessReader } from '../../app/jobs/freshness';
import type { Project } from '../../app/project';
import { viewJob } from '../../app/jobs/view';
import type { DeliveryPreview, DeliveryRequest, PullRequest } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { cleanPath } from '../../domain/paths';
import { badInput, failure, problemOf } from '../../domain/problem';
import { canGoStale } from '../../domain/proof/verdict';
import { contains, resolveCommit } from '../../git/repository';
import { treeOf } from '../../git/commits';
import { GitCommandError } from '../../git/user';
import { readText } from '../../platform/read-text';
import { proofWarnings } from '../job-status';
import { runThroughGates } from '../drive';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import { EXIT, type Result } from '../result';
import { confirmOrCancel, colours, lines, say } from '../terminal';

interface Options extends CommonOptions, Omit<DeliveryRequest, 'way' | 'body' | 'reword' | 'target'> {
  squash?: boolean;
  merge?: boolean;
  pr?: boolean;
  patch?: string;
  export?: string;
  from?: string;
  bodyFile?: string;
  without?: string[];
  dryRun?: boolean;
  prove?: boolean;
  allowFailing?: boolean;
  force?: boolean;
  yes?: boolean;
}

const USAGE =
  'Name a job and one of --squash, --merge, --pr, --patch FILE and --export FILE; or give --from FILE, with --draft, --base and --branch at most.';

const MAX_BYTES = 50_000_000;

const textIn = (name: string) =>
  readText(createReadStream(name), {
    name,
    maxBytes: MAX_BYTES,
    ifTooLarge: 'Check that it is the right file.',
  });

async function saveFile(job: Job, file: string, text: string, { force }: Options): Promise<Result> {
  await writeFile(file, text, { flag: force ? 'w' : 'wx' }).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST')
      throw badInput(`${file} already exists. Name another file, or replace it with --force.`);
    throw badInput(`${file} could not be written (${problemOf(error).message}). Name another file.`);
  });
  return { json: { job: job.id, file }, text: lines([`Saved ${file}.`]) };
}

/** Rejects the hunks of each PATH, or the one that starts at PATH:LINE of the old file. Returns how to undo that. */
async function leaveOut(project: Project, job: Job, places: string[]) {
  const hunks = (await offeredChanges(job)).flatMap((change) => change.hunks);
  const starts = hunks.map(({ path, offset }) => `${path}:${offset + 1}`);
  const ids = places.flatMap((place) => {
    const named = hunks.filter(({ path }, index) =>
      [path, starts[index]].includes(cleanPath(place) ?? place),
    );
    if (named.length === 0)
      throw badInput(`There is no hunk at ${place}. The hunks are at ${starts.join(', ')}.`);
    return named.map(({ id }) => id);
  });
  const decisions = Object.fromEntries(ids.map((id) => [id, 'rejected'] as const));
  await actOnJob(project, job.id, { type: 'decide', decisions });
  const before = Object.fromEntries(ids.map((id) => [id, job.decisions[id] ?? null]));
  return () => actOnJob(project, job.id, { type: 'decide', decisions: before });
}

function warn(warnings: string[]): void {
  for (const warning of warnings) say(warning, colours.yellow);
}

/** The warnings, with the command that updates the proof. */
function warningsOf({ id }: Job, { cautions, doubt, stale }: DeliveryPreview): string[] {
  const rebase = doubt === 'moved' ? ` Or rebase the job first with: fixwright prove ${id} --rebase` : '';
  if (stale) return [...cautions, `To run the tests on what would be delivered, add --prove.${rebase}`];
  return doubt === 'unverified' ? [...cautions, `Run the tests with: fixwright prove ${id}`] : cautions;
}

const previewResult = (preview: DeliveryPreview): Result => {
  const { target, paths, title, body, obstacles, cautions } = preview;
  return {
    json: preview,
    text: lines([`To ${target}: ${paths.join(', ')}`, ...obstacles, ...cautions, '', title, '', body]),
    exitCode: obstacles.length > 0 ? EXIT.badInput : EXIT.done,
  };
};

const pullRequestResult = ({ number, url, draft }: PullRequest, more: object): Result => ({
  json: { ...more, pullRequest: { number, url, draft } },
  text: lines([url]),
});

function deliveredResult({ id, branch, delivery = {} }: Job): Result {
  const { applied, pullRequest, sent, savedByHand } = delivery;
  if (savedByHand)
    warn([`Manual changes in the worktree were not included. They are saved as ${savedByHand}.`]);
  if (!applied && pullRequest)
    return pullRequestResult(pullRequest, {
      job: id,
      branch: delivery.branch ?? branch,
      commit: sent?.commit,
    });
  if (!applied) throw new Error(`Job ${id} is not delivered.`);
  return {
    json: { job: id, ...applied },
    text: lines([`Committed ${applied.commit.slice(0, 7)} on ${applied.branch}.`]),
  };
}

const methodOf = ({ squash, merge }: Options) => (squash ? 'squash' : merge ? 'merge' : 'pull-request');

async function deliverJob(project: Project, jobId: string, options: Options): Promise<Result> {
  const stored = getJob(project, jobId);
  const { applied } = stored.delivery ?? {};
  if (applied && methodOf(options) !== 'pull-request') {
    const { root } = project.repository;
    const tip = await resolveCommit(root, `refs/heads/${applied.branch}`);
    const short = applied.commit.slice(0, 7);
    // It may have been rebased or merged elsewhere, so this is no error.
    if (!tip || !(await contains(root, tip, applied.commit)))
      warn([`${short} is no longer on ${applied.branch}. To bring it back, run: git cherry-pick ${short}`]);
    return {
      ...deliveredResult(stored),
      text: lines([`Already committed as ${short} on ${applied.branch}.`]),
    };
  }
  const isStopped = stored.status === 'interrupted' || stored.status === 'cancelled';
  if (isStopped && stored.delivery?.intent && stored.cursor.stage === 'delivery')
    await actOnJob(project, jobId, { type: 'resume' });
  const reopen =
    options.without && (await leaveOut(project, deliverableJob(project, jobId), options.without));
  try {
    const result = await carryOut(project, deliverableJob(project, jobId), options);
    if (options.dryRun) await reopen?.();
    return result;
  } catch (error) {
    await reopen?.();
    throw error;
  }
}

async function savePatch(project: Project, job: Job, file: string, options: Options): Promise<Result> {
  const { commit, head, uncommitted } = job.base;
  const shared = (await offeredChanges(job))
    .map(({ path }) => path)
    .filter((path) => uncommitted.includes(path));
  if (commit !== head && shared.length > 0)
    warn([
      `The patch is against your uncommitted work in ${shared.join(', ')}, and may not apply without it.`,
    ]);
  const { kept } = await keptCommits(job);
  const { proof, isStale } = freshnessFor(job, await treeOf(job.checkout, kept));
  if (isStale && canGoStale(proof))
    warn(['The proof is stale: the tests ran on other code than this patch gives.']);
  else warn(proofWarnings(await viewJob(project, job.id)));
  return saveFile(job, file, await patchOf(job), options);
}

async function carryOut(project: Project, job: Job, options: Options): Promise<Result> {
  const { id: jobId } = job;
  const way = methodOf(options);
  if (options.patch) return savePatch(project, job, options.patch, options);
  const { title, mergeTitle, base, branch, draft, bodyFile } = options;
  const request = {
    way,
    title,
    mergeTitle,
    base,
    branch,
    draft,
    body: bodyFile && (await textIn(bodyFile)),
    reword: true,
  } as const;
  const look = async () =>
    options.export
      ? (await draftPullRequestFile(project, deliverableJob(project, jobId))).preview
      : previewDelivery(project, jobId, request);
  let preview = await look();
  if (options.prove && preview.stale && preview.obstacles.length === 0) {
    await actOnJob(project, jobId, { type: 'reprove', delivery: options.export ? 'export' : request });
    await runThroughGates(project, jobId, options.yes ?? false);
    preview = await look();
  }
  if (options.dryRun) {
    return previewResult({
      ...preview,
      cautions: warningsOf(job, preview),
      branch: preview.branch && (branch ?? preview.branch),
      title: title ?? preview.title,
      body: request.body ?? preview.body,
    });
  }
  if (preview.doubt === 'failed' && !options.allowFailing)
    throw failure('The tests fail with this change. To deliver it anyway, add --allow-failing.');
  if (options.export) {
    if (base ?? branch) warn(['The exported file does not store --base or --branch. Pass them with --from.']);
    const pullRequestFile = await makePullRequestFile(project, deliverableJob(project, jobId), request);
    warn(warningsOf(job, preview));
    return saveFile(job, options.export, `${JSON.stringify(pullRequestFile, null, 2)}\n`, options);
  }
  if (preview.obstacles.length === 0) {
    warn(warningsOf(job, preview));
    // --allow-failing has answered for failing tests.
    if (preview.doubt && preview.doubt !== 'failed' && !options.yes)
      await confirmOrCancel('Deliver it anyway?');
  }
  await actOnJob(project, jobId, { type: 'deliver', request: { ...request, target: preview.target } }).catch(
    (error: unknown) => {
      if (!(error instanceof GitCommandError)) throw error;
      const next =
        error.by === 'hook'
          ? `To reword it, add --title or --merge-title. To send the output to the coder, run: fixwright resume ${jobId} --hook-output`
          : 'To change those, add --branch NAME or --title TEXT.';
      throw failure(`${error.message}\n${next}`);
    },
  );
  const delivered = getJob(project, jobId);
  if (!preview.stale && (await freshnessReader(project)(delivered)).isStale)
    warn([
      'The proof is stale: the commit has other code than the tests ran on. A hook may have changed it.',
    ]);
  return deliveredResult(delivered);
}

async function deliverFile(project: Project, file: string, options: Options): Promise<Result> {
  const text = await textIn(file);
  let pullRequestFile: PullRequestFile;
  try {
    pullRequestFile = PullRequestFile.parse(JSON.parse(text));
  } catch {
    throw badInput(`${file} is not a file that "fixwright deliver JOB --export FILE" wrote.`);
  }
  const { pullRequest, isStale } = await openPullRequestFile(project, pullRequestFile, options);
  if (isStale)
    warn([
      'The proof is stale, and the description says so: merging would give other code than the tests ran on.',
    ]);
  return pullRequestResult(pullRequest, {
    branch: options.branch ?? pullRequestFile.branch,
  });
}

export function deliver(jobId: string | undefined, options: Options): Promise<Result> {
  const { squash, merge, pr, patch, from } = options;
  const methods = [squash, merge, pr, patch, options.export].filter(Boolean).length;
  if (jobId && methods === 1 && !from)
    return withProject(options, (project) => deliverJob(project, jobId, options));
  if (from && !jobId && methods === 0 && !options.title && !options.bodyFile && !options.without)
    return withProject(options, (project) => deliverFile(project, from, options));
  throw badInput(USAGE);
}
