import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { actOnJob } from '../app/jobs/act';
import { createIssue, deleteIssue } from '../app/tracker/issues';
import { openProject, type Host, type Project } from '../app/project';
import { startJob } from '../app/jobs/start';
import { listCalls, viewJob } from '../app/jobs/view';
import type { JobAction } from '../domain/job/action';
import type { Chain } from '../domain/chain/chain';
import { draftFromText } from '../domain/issues/issue';
import type { Job } from '../domain/job/job';
import type { ModelName } from '../domain/model';
import { ProblemError, type Remedy } from '../domain/problem';
import type { Case } from './case';
import { calibrate, judge, type PassCriteria, type JudgeContext, type CaseVerdict } from './judge';
import { stageToBlame, type CaseResult, type Skipped } from './result';
import { CaseRepository } from './scratch';
import { transcriptOf } from './transcript';

export interface CaseContext {
  /** Its `home` is the trial's own. */
  host: Host;
  chain: Chain;
  model: ModelName | undefined;
  /** What to do at the gate that a job waits at; undefined if it waits at none. */
  unattended: (job: Job) => JobAction | undefined;
  signal: AbortSignal;
  onActivity: (id: string, label: string) => void;
}

/** These say nothing of how good the model is, and every later case would meet them too. */
const SETUP_PROBLEMS: (Remedy['action'] | undefined)[] = ['setKey', 'startServer', 'installModel'];

async function runJob(project: Project, { issue }: Case, { chain, model, unattended, signal }: CaseContext) {
  const issueId = createIssue(project, draftFromText(issue)).id;
  const { id } = await startJob(project, { issueId, chain, model });
  const cancel = () => void actOnJob(project, id, { type: 'cancel' }).catch(() => undefined);
  signal.addEventListener('abort', cancel);
  try {
    for (;;) {
      signal.throwIfAborted();
      const job = await project.engine.run(id);
      signal.throwIfAborted();
      if (job.problem && SETUP_PROBLEMS.includes(job.problem.remedy?.action))
        throw new ProblemError(job.problem);
      const action = unattended(job);
      if (!action) return await viewJob(project, id);
      await actOnJob(project, id, action);
    }
  } finally {
    signal.removeEventListener('abort', cancel);
  }
}

async function judgeJob(context: JudgeContext, criteria: PassCriteria, job: Job): Promise<CaseVerdict> {
  if (job.status === 'ready') return judge(context, criteria, job.work.head);
  return { passed: false, reason: job.problem?.message ?? `The job ended as ${job.status}.`, runs: [] };
}

async function withProject<Value>(folder: string, host: Host, work: (project: Project) => Promise<Value>) {
  const project = await openProject(folder, host);
  try {
    // The store outlasts a case, as do the index and the installed dependencies; nothing else in it may.
    for (const { id } of project.store.issues.list()) await deleteIssue(project, id);
    return await work(project);
  } finally {
    await project.close();
  }
}

/** Takes one case through the pipeline and judges the change. */
export async function runCase(
  trialCase: Case,
  transcript: string,
  setting: CaseContext,
): Promise<CaseResult | Skipped> {
  const { host, signal, onActivity } = setting;
  const { id } = trialCase;
  const scratch = new CaseRepository(path.join(host.home, 'case'), trialCase);
  const context = { trialCase, scratch, stateFolder: path.join(host.home, 'judging'), signal };
  const skip = (error: unknown): Skipped => {
    signal.throwIfAborted();
    if (!(error instanceof ProblemError)) throw error;
    return { id, reason: error.message };
  };

  onActivity(id, 'Preparing');
  const criteria = await calibrate(context).catch(skip);
  if ('reason' in criteria) return criteria;
  await scratch.fill(trialCase.base);

  return withProject(scratch.folder, host, async (project) => {
    project.events.on('activity', ({ label }) => onActivity(id, label));
    const began = Date.now();
    const view = await runJob(project, trialCase, setting);
    const milliseconds = Date.now() - began;
    onActivity(id, 'Judging');
    const { job, attempts, usage } = view;
    const judgement = await judgeJob(context, criteria, job).catch(skip);
    if (!('passed' in judgement)) return judgement;
    await writeFile(transcript, await transcriptOf(project, view, judgement));
    const results = attempts.flatMap((attempt) =>
      listCalls(project, attempt.id).flatMap(({ edit }) => edit ?? []),
    );
    return {
      id,
      resolved: judgement.passed,
      proof: job.work.proof?.result ?? null,
      stage: judgement.passed ? null : stageToBlame(job, trialCase.fixedFiles),
      reason: judgement.reason,
      edits: {
        replies: results.length,
        wellFormed: results.filter((result) => result !== 'malformed').length,
      },
      usage,
      milliseconds,
      transcript,
    };
  });
}
