import type { Call } from '../../domain/job/attempt';
import type { ToolUse } from '../../domain/conversation';
import { STAGE_OF_ROLE, type Stage } from '../../domain/job/cursor';
import { isDelivered } from '../../domain/delivery';
import type { Hunk } from '../../domain/hunks/hunk';
import type { Job, JobStatus } from '../../domain/job/job';
import { totalUsage } from '../../domain/model';
import { badInput, problemOf } from '../../domain/problem';
import type { Run } from '../../domain/proof/proof';
import { counted, listed } from '../../domain/text';
import { toolRowsOf, type ToolPlace, type ToolRow } from '../../protocol/tool-row';
import type { JobView } from '../../protocol/job-view';
import { actionsFor } from '../../engine/machine';
import { changedPaths } from '../../git/changes';
import { resolveCommit } from '../../git/repository';
import { earlierChanges, offeredChanges } from './changes';
import { freshnessFor, resultNow, untestedPaths, type ResultTree } from './freshness';
import type { Project } from '../project';

const STATE_OF_STATUS: Record<JobStatus, JobView['stages'][number]['state']> = {
  queued: 'ahead',
  running: 'running',
  waiting: 'waiting',
  ready: 'waiting',
  done: 'done',
  failed: 'stopped',
  cancelled: 'stopped',
  interrupted: 'stopped',
};

function stagesOf({ chain, cursor, status, testsFor, work }: Job): JobView['stages'] {
  const ifThere = (...gates: Stage[]) => gates.filter((gate) => gate === cursor.stage);
  const isAddingTests = [cursor.stage, cursor.asker].includes('strengthen');
  const verify = chain.steps.findIndex(({ role }) => role === 'verify');
  const route = [
    ...(testsFor ? [] : (['intake', 'locate', ...ifThere('question', 'candidates')] as const)).map(
      (stage) => ({
        stage,
        step: cursor.step,
      }),
    ),
    ...chain.steps.flatMap(({ role }, step) => {
      const stages: Stage[] = testsFor && role === 'tester' ? [] : [STAGE_OF_ROLE[role]];
      if (step === cursor.step && isAddingTests) stages.push('strengthen');
      // Tests that were added are verified again.
      if (step === verify && work.wasStrengthened && !isAddingTests) stages.unshift('strengthen');
      if (role === 'planner') stages.push('approval');
      if (step === cursor.step) stages.push(...ifThere('scope', 'commands', 'permission'));
      return stages.map((stage) => ({ stage, step }));
    }),
    ...[...ifThere('recheck'), 'delivery' as const].map((stage) => ({ stage, step: cursor.step })),
  ];
  const here = route.findIndex(({ stage, step }) => stage === cursor.stage && step === cursor.step);
  return route.map(({ stage }, index) => ({
    stage,
    state: index === here ? STATE_OF_STATUS[status] : index < here ? 'done' : 'ahead',
  }));
}

/** HEAD has moved, and not by the user's committing what they accepted of a finished job. */
async function isBehindHead(job: Job): Promise<boolean> {
  const { checkout, base, status, delivery } = job;
  const head = await resolveCommit(checkout, 'HEAD');
  if (head === base.head) return false;
  if (status !== 'done') return true;
  if (!head || isDelivered(delivery)) return false;
  const accepted = [
    ...(await changedPaths(checkout, base.commit, job.delivered)),
    ...(await offeredChanges(job))
      .filter(({ hunks }) => hunks.some(({ id }) => job.decisions[id] === 'accepted'))
      .map(({ path }) => path),
  ];
  const committed = await changedPaths(checkout, base.head, head);
  return accepted.some((path) => !committed.includes(path));
}

/** How the tested code differs from the user's files, once they have begun to decide on hunks. */
function hunkCaveats({ base, delivered, decisions }: Job, { undecided = [], conflicts = [] }: ResultTree) {
  const places = (hunks: Hunk[]) => listed(hunks.map(({ path, offset }) => `${path}:${offset + 1}`));
  const hasStarted = delivered !== base.commit || Object.keys(decisions).length > 0;
  return [
    hasStarted &&
      undecided.length > 0 &&
      `The tests ran with ${counted(undecided.length, 'undecided hunk')} that your files do not have: ${places(undecided)}.`,
    conflicts.length > 0 &&
      `The tests ran without ${counted(conflicts.length, 'undecided hunk')} in conflict with your files: ${places(conflicts)}.`,
  ].filter((sentence) => sentence !== false);
}

/** The job with the proof that applies to what the user would get now. */
async function withFreshness(project: Project, job: Job) {
  if (!job.work.proof) return { job, proofIsStale: false, untestedPaths: [] };
  // Files that cannot be read may have changed, but the job must still be shown.
  const result = await resultNow(project, job).catch(async (error: unknown) => {
    if (!(await resolveCommit(job.checkout, job.work.head))) throw error;
    project.host.log(`Job ${job.id}: its proof could not be compared. ${problemOf(error).message}`);
    return undefined;
  });
  if (!result) return { job, proofIsStale: true, untestedPaths: [] };
  const { proof = job.work.proof, isStale } = freshnessFor(job, result.tree);
  if (isStale)
    return { job, proofIsStale: true, untestedPaths: await untestedPaths(job, proof, result.tree) };
  const caveats = [...proof.caveats, ...(proof.runs.length > 0 ? hunkCaveats(job, result) : [])];
  const work = { ...job.work, proof: { ...proof, caveats } };
  return { job: { ...job, work }, proofIsStale: false, untestedPaths: [] };
}

export async function viewJob(project: Project, jobId: string): Promise<JobView> {
  const { store, forge } = project;
  const job = store.jobs.get(jobId);
  const attempts = store.attempts.list(jobId);
  const usage = totalUsage(attempts.map((attempt) => attempt.usage));
  const view = {
    job,
    attempts,
    usage,
    stages: stagesOf(job),
    instructions: store.instructions.list(jobId),
    images: store.images.list(['job', jobId]),
  };
  try {
    let actions = actionsFor(job);
    if (actions.includes('approveAndDeliver') && (await forge.remotes()).length === 0)
      actions = actions.filter((action) => action !== 'approveAndDeliver');
    const baseMoved = actions.includes('rebase') && (await isBehindHead(job));
    return {
      ...view,
      actions: actions.filter((action) => action !== 'rebase' || baseMoved),
      changes: await offeredChanges(job),
      acceptedEarlier: await earlierChanges(job),
      ...(await withFreshness(project, job)),
    };
  } catch (error) {
    if (await resolveCommit(job.checkout, job.work.head)) throw error;
    const message =
      'This job’s commits are no longer in the repository, as after a fresh clone. Discard it and start again.';
    const lost: Job = { ...job, status: 'failed', problem: { kind: 'failure', message } };
    const nothing = { changes: [], acceptedEarlier: [], untestedPaths: [] };
    return {
      ...view,
      ...nothing,
      job: lost,
      actions: ['discard'],
      proofIsStale: job.work.proof !== undefined,
    };
  }
}

export const listCalls = ({ store }: Project, attemptId: string, from?: number): Call[] =>
  store.calls.list(attemptId, from);

/** Only the tool calls of a job's latest reply can still change, so a host that has the earlier ones asks from there. */
export const listToolRows = ({ store }: Project, jobId: string, fromCallId = 0): ToolRow[] =>
  store.calls.uses(jobId, fromCallId).flatMap(toolRowsOf);

export function viewToolUse({ store }: Project, jobId: string, { callId, index }: ToolPlace): ToolUse {
  const use = store.calls.uses(jobId, callId, callId)[0]?.uses[index];
  if (!use) throw badInput('This tool call is no longer stored.');
  return use;
}

/** One of a proof's runs, with its output. */
export const viewRun = ({ store }: Project, jobId: string, runId: string): Run =>
  store.runs.get(jobId, runId);
