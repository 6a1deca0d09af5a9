import { actOnJob } from '../../app/act-on-job';
import { createIssue } from '../../app/issues';
import { findChain } from '../../app/chains/chains';
import type { Project } from '../../app/project';
import { checkReachable, modelsForJob, startJob } from '../../app/start-job';
import type { JobAction } from '../../domain/action';
import { draftFromText } from '../../domain/issue';
import { agentsOf, ownModelsOf } from '../../domain/chain';
import type { Job } from '../../domain/job';
import type { ModelName } from '../../domain/model';
import { modelsOf } from '../../engine/engine';
import { actionsFor } from '../../engine/machine';
import { prepareEmbedder, prepareModel } from '../downloads';
import { drive } from '../drive';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import { readIssue } from '../read-issue';
import type { Result } from '../result';
import { say } from '../terminal';

interface RunOptions extends CommonOptions {
  model?: ModelName;
  chain?: string;
  testCommand?: string;
  yes?: boolean;
}

/** Makes sure of the models, then queues a job for `text`. The same text again is the same issue. */
export async function queueJob(project: Project, text: string, options: RunOptions): Promise<Job> {
  const { host, store } = project;
  const draft = draftFromText(text);
  const issue =
    store.issues.list().find(({ title, body }) => title === draft.title && body === draft.body) ??
    createIssue(project, draft);
  const chain = await findChain(project, options.chain);
  const yes = options.yes ?? false;
  for (const name of new Set(ownModelsOf(chain))) await prepareModel(host, name, yes);
  const model = options.model && (await prepareModel(host, options.model, yes));
  if (!model)
    for (const name of new Set(Object.values(await modelsForJob(project))))
      await prepareModel(host, name, yes);
  await prepareEmbedder(host, { named: options.embedder !== undefined, yes });

  const job = await startJob(project, { issueId: issue.id, model, chain, testCommand: options.testCommand });
  const { commit, head, uncommitted } = job.base;
  const base =
    commit === head
      ? `commit ${head.slice(0, 7)}`
      : `your files as they are, ${uncommitted.length} of them uncommitted`;
  say(
    `Job ${job.id} starts from ${base}, with ${[...modelsOf(job), ...agentsOf(chain).map((name) => `agent:${name}`)].join(', ')}.`,
  );
  return job;
}

export async function fix(options: RunOptions & { issue: string }): Promise<Result> {
  const text = await readIssue(options.issue);
  return withProject(options, async (project) =>
    drive(project, (await queueJob(project, text, options)).id, options.yes ?? false),
  );
}

interface ResumeOptions extends RunOptions {
  answer?: string;
  files?: string[];
  approve?: boolean;
  requestChanges?: string;
  maxDollars?: number;
  maxMinutes?: number;
}

function actionFrom(
  { answer, files, approve, requestChanges: instruction }: ResumeOptions,
  { cursor }: Job,
): JobAction | undefined {
  if (answer !== undefined) return { type: 'answer', text: answer };
  if (instruction)
    return cursor.stage === 'approval'
      ? { type: 'replan', instruction }
      : { type: 'requestChanges', instruction, paths: files };
  if (files) return { type: cursor.stage === 'scope' ? 'widen' : 'pickFiles', paths: files };
  if (!approve) return undefined;
  return cursor.stage === 'commands' ? { type: 'allowCommands', allow: 'always' } : { type: 'approve' };
}

export const resume = (jobId: string, options: ResumeOptions): Promise<Result> =>
  withProject(options, async (project) => {
    const job = project.store.jobs.get(jobId);
    const yes = options.yes ?? false;
    const missing = job.problem?.remedy?.action === 'installModel' ? job.problem.remedy.model : undefined;
    const wanted = options.model ?? missing;
    const model = wanted && (await prepareModel(project.host, wanted, yes));
    if (model || options.maxDollars || options.maxMinutes || actionsFor(job).includes('resume')) {
      // A model or a cap changes only while the job stands still.
      if (actionsFor(job).includes('cancel')) await actOnJob(project, jobId, { type: 'cancel' });
      const caps = {
        dollars: options.maxDollars ?? job.caps.dollars,
        minutes: options.maxMinutes ?? job.caps.minutes,
      };
      await actOnJob(project, jobId, { type: 'resume', caps, model });
    } else await checkReachable(project, job);
    const action = actionFrom(options, job);
    if (action) await actOnJob(project, jobId, action);
    return drive(project, jobId, yes);
  });
