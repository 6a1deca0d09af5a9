import { actOnJob } from '../app/act-on-job';
import { patchOf } from '../app/changes';
import type { Project } from '../app/project';
import { viewJob } from '../app/view-job';
import { isGate } from '../domain/cursor';
import { isDelivered } from '../domain/delivery';
import type { Job } from '../domain/job';
import type { Remedy } from '../domain/problem';
import { isAtDelivery } from '../domain/stack/steps';
import { showIndexStatus } from './codebase';
import { GATES } from './gates';
import { keyVariable } from './host';
import { narrate, verdictOf } from './narrate';
import { EXIT, type Result } from './result';
import { canPrompt, colours, isDismissal, say, showPatch } from './terminal';

export const gateOf = ({ status, cursor: { stage } }: Job) =>
  status === 'waiting' && isGate(stage) && stage !== 'delivery' ? GATES[stage] : undefined;

function howToResume(id: string, remedy: Remedy | undefined): string {
  const command = `fixwright resume ${id}`;
  if (remedy?.action === 'setKey') return `Set ${keyVariable(remedy.provider)}, then run: ${command}`;
  if (remedy?.action === 'raiseCap') return `Go on with: ${command} --max-${remedy.cap} NUMBER`;
  if (remedy?.action === 'chooseModel') return `Go on with: ${command} [--model PROVIDER:NAME]`;
  return `Go on with: ${command}`;
}

function closingWords(job: Job): string {
  const { id, status, problem, work } = job;
  if (job.stack && isAtDelivery(job)) return `Go on with its stack: fixwright stack run ${job.stack.id}`;
  if (status === 'ready') {
    const open = work.notes.map(({ text }) => `Still open: ${text}\n`).join('');
    const proof = work.proof ? `${verdictOf(work.proof)}\n` : '';
    const ways = job.delivery?.pullRequest ? '--pr' : '--squash, --merge or --pr';
    if (job.delivery?.pullRequest)
      return `${open}${proof}Update the pull request with: fixwright deliver ${id} --pr`;
    return `${open}${proof}The change is on branch ${job.branch}; your files are untouched.\nApply it with: fixwright diff ${id} | git apply\nOr commit it with: fixwright deliver ${id} ${ways}`;
  }
  if (status === 'done')
    return isDelivered(job.delivery)
      ? 'This job has been delivered.'
      : 'Every hunk of this job has been decided.';
  return `${problem?.message ?? gateOf(job)?.describe(job) ?? `The job was ${status}.`}\n${howToResume(id, problem?.remedy)}`;
}

async function resultOf(project: Project, jobId: string): Promise<Result> {
  const { job, usage, proofIsStale } = await viewJob(project, jobId);
  const diff = await patchOf(job);
  const status = job.status === 'done' ? 'ready' : job.status === 'interrupted' ? 'failed' : job.status;
  say(`\n${closingWords(job)}\n`, status === 'failed' ? colours.red : undefined);
  const gate = gateOf(job) && { stage: job.cursor.stage, message: gateOf(job)?.describe(job) };
  return {
    json: {
      job: job.id,
      status,
      branch: job.branch,
      diff,
      proof: job.work.proof ? { ...job.work.proof, stale: proofIsStale } : null,
      review: job.work.review ?? null,
      notes: job.work.notes,
      usage,
      gate,
      error: job.problem?.message,
    },
    text: showPatch(diff),
    exitCode: status === 'ready' ? EXIT.done : status === 'waiting' ? EXIT.waiting : EXIT.failed,
  };
}

/** Runs a job through its gates, as far as `yes` or the person at the terminal lets it go. */
export async function runThroughGates(project: Project, jobId: string, yes: boolean): Promise<void> {
  project.events.on('index', showIndexStatus);
  narrate(project, jobId);
  const cancel = () => void actOnJob(project, jobId, { type: 'cancel' }).catch(() => undefined);
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    for (;;) {
      const job = await project.engine.run(jobId);
      const gate = gateOf(job);
      if (!gate || !(yes || canPrompt())) break;
      if (yes) for (const line of gate.passedBy?.(job) ?? []) say(`  ${line}`);
      await actOnJob(project, jobId, yes ? gate.unattended : await gate.ask(job, await import('./prompts')));
    }
  } catch (error) {
    // Leaving a prompt leaves the job waiting at its gate.
    if (!isDismissal(error)) throw error;
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
  }
}

export async function drive(project: Project, jobId: string, yes: boolean): Promise<Result> {
  await runThroughGates(project, jobId, yes);
  return resultOf(project, jobId);
}
