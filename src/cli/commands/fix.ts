import { existsSync } from 'node:fs';
import { getJob } from '../../app/jobs/read';
import { actOnJob } from '../../app/jobs/act';
import { findChain } from '../../app/chains/chains';
import { checkImageCount } from '../../app/tracker/images';
import { findIssue, findOrCreateIssue } from '../../app/tracker/issues';
import type { Project } from '../../app/project';
import { checkReachable, startJob } from '../../app/jobs/start';
import { fetchIssue } from '../../app/tracker/forge';
import type { JobAction } from '../../domain/job/action';
import { AGENT_PROVIDER, agentsOf } from '../../domain/chain/chain';
import type { NamedImage } from '../../domain/image';
import { draftFromText, type Issue } from '../../domain/issues/issue';
import { modelsOf, type Base, type Job } from '../../domain/job/job';
import type { ModelName } from '../../domain/model';
import { cleanPath } from '../../domain/paths';
import { badInput } from '../../domain/problem';
import { isAtDelivery } from '../../domain/stack/steps';
import { actionsFor } from '../../engine/machine';
import { hookInstruction } from '../../domain/delivery';
import { isAddress, parseReference } from '../../forge/issues/reference';
import { prepareEmbedder, prepareModel } from '../downloads';
import { drive } from '../drive';
import { gateOf } from '../gates';
import type { CommonOptions } from '../host';
import { prepareModels } from '../job-models';
import { withProject } from '../project';
import { ownFile, readImageFile, readIssue } from '../read-issue';
import type { Result } from '../result';
import { say } from '../terminal';

interface RunOptions extends CommonOptions {
  model?: ModelName;
  chain?: string;
  testCommand?: string;
  dropped?: string[];
  images?: NamedImage[];
  yes?: boolean;
}

function describeBase({ commit, head, uncommitted: { length } }: Base): string {
  if (commit !== head) return `your files as they are, ${length} of them uncommitted`;
  return `commit ${head.slice(0, 7)}${length > 0 ? ', without your uncommitted work' : ''}`;
}

/** Checks that the models are available, then queues a job for an issue or its text. */
export async function queueJob(project: Project, given: Issue | string, options: RunOptions): Promise<Job> {
  const { host } = project;
  const issue = typeof given === 'string' ? findOrCreateIssue(project, draftFromText(given)) : given;
  const chain = await findChain(project, options.chain);
  const model = await prepareModels(host, chain, options);
  await prepareEmbedder(host, { named: options.embedder !== undefined, yes: options.yes ?? false });

  const { testCommand, dropped, images } = options;
  const job = await startJob(project, { issueId: issue.id, model, chain, testCommand, dropped, images });
  const workers = [
    ...modelsOf(job),
    ...agentsOf(chain, Object.values(job.models)).map((name) => `${AGENT_PROVIDER}:${name}`),
  ];
  say(`Job ${job.id} starts from ${describeBase(job.base)}, with ${workers.join(', ')}.`);
  return job;
}

/** `--issue` is an issue's address or number, a file, or a stored issue's id or key. */
async function issueFrom(project: Project, source: string): Promise<Issue | string> {
  const reference = parseReference(source);
  if (!reference && isAddress(source))
    throw badInput(
      '--issue takes the address of an issue on GitHub, GitLab or Gitea, such as https://HOST/OWNER/REPOSITORY/issues/NUMBER.',
    );
  if (/^\d+$/.test(source) && !existsSync(source) && !findIssue(project, source))
    throw badInput(`There is no file ${source}. For the issue with that number, write --issue '#${source}'.`);
  if (!reference) return (!existsSync(source) && findIssue(project, source)) || readIssue(source);
  const { issue, warning } = await fetchIssue(project, reference, { signIn: 'silent' });
  if (warning) say(warning);
  if (issue.status === 'closed') say('This issue is closed already.');
  return issue;
}

export const fix = (options: RunOptions & { issue: string; image?: string[] }): Promise<Result> =>
  withProject(options, async (project) => {
    checkImageCount(options.image?.length ?? 0);
    const images = await Promise.all((options.image ?? []).map(readImageFile));
    const dropped = await ownFile(options.issue, project.repository.root);
    const job = await queueJob(project, await issueFrom(project, options.issue), {
      ...options,
      dropped,
      images,
    });
    return drive(project, job.id, options.yes ?? false);
  });

interface ResumeOptions extends RunOptions {
  answer?: string;
  files?: string[];
  approve?: boolean;
  rebase?: boolean;
  requestChanges?: string;
  hookOutput?: boolean;
  maxDollars?: number;
  maxMinutes?: number;
}

function actionFrom(
  { answer, files: typed, approve, requestChanges, hookOutput }: ResumeOptions,
  { cursor, delivery }: Job,
): JobAction | undefined {
  const instruction = hookOutput ? hookInstruction(delivery) : requestChanges;
  if (hookOutput && !instruction) throw badInput('No hook rejected this job’s last delivery.');
  const files = typed?.map((path) => cleanPath(path) ?? path);
  if (answer !== undefined) return { type: 'answer', text: answer };
  if (instruction !== undefined)
    return cursor.stage === 'approval'
      ? { type: 'replan', instruction }
      : { type: 'requestChanges', instruction, paths: files };
  if (files) return { type: cursor.stage === 'scope' ? 'widen' : 'pickFiles', paths: files };
  if (!approve) return undefined;
  if (cursor.stage === 'permission') return { type: 'permit', allow: 'once' };
  return cursor.stage === 'commands'
    ? { type: 'allowCommands', allow: 'always' }
    : { type: 'approve', commands: 'job' };
}

/** Resumes a job that has stopped, and gives any job the model and caps that are named. */
async function resumeWithOptions(
  project: Project,
  jobId: string,
  options: ResumeOptions,
  model: ModelName | undefined,
) {
  const job = getJob(project, jobId);
  const actions = actionsFor(job);
  const { maxDollars, maxMinutes } = options;
  if (!(model ?? maxDollars ?? maxMinutes) && !actions.includes('resume'))
    return checkReachable(project, job);
  // A model or a cap changes only while the job is not running.
  if (actions.includes('cancel')) await actOnJob(project, jobId, { type: 'cancel' });
  const caps = { dollars: maxDollars ?? job.caps.dollars, minutes: maxMinutes ?? job.caps.minutes };
  await actOnJob(project, jobId, { type: 'resume', caps, model });
}

export const resume = (jobId: string, options: ResumeOptions): Promise<Result> =>
  withProject(options, async (project) => {
    const job = getJob(project, jobId);
    const yes = options.yes ?? false;
    const action = actionFrom(options, job);
    const gate = gateOf(job);
    if (action && gate && !actionsFor(job).includes(action.type))
      throw badInput(`This job is waiting for something else. ${gate.describe(job)}`);
    const missing = job.problem?.remedy?.action === 'installModel' ? job.problem.remedy.model : undefined;
    const wanted = options.model ?? missing;
    const model = wanted && (await prepareModel(project.host, wanted, yes));
    if (options.rebase) await actOnJob(project, jobId, { type: 'rebase' });
    // A finished job cannot be stopped to change its model or caps until its next round is queued.
    if (action && isAtDelivery(job)) await actOnJob(project, jobId, action);
    await resumeWithOptions(project, jobId, options, model);
    if (action && !isAtDelivery(job)) await actOnJob(project, jobId, action);
    return drive(project, jobId, yes);
  });
