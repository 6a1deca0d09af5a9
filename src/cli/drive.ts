import { existsSync } from 'node:fs';
import { actOnJob } from '../app/jobs/act';
import { patchOf } from '../app/jobs/changes';
import type { Project } from '../app/project';
import { viewJob } from '../app/jobs/view';
import { describeJobStatus } from './job-status';
import { gateOf } from './gates';
import { reportProgress } from './report-progress';
import { EXIT, type Result } from './result';
import { Steering } from './steer';
import { canPrompt, colours, isDismissal, say, showPatch } from './terminal';
import { askAboutTestChanges, describeOpenTestChanges } from './test-changes';

async function resultOf(project: Project, jobId: string, wasAsked: boolean): Promise<Result> {
  const view = await viewJob(project, jobId);
  const { job, usage, proofIsStale } = view;
  const diff = await patchOf(job);
  const status = job.status === 'done' ? 'ready' : job.status === 'interrupted' ? 'failed' : job.status;
  const { folder } = project.worktreeOf(job);
  const worktree = existsSync(folder) ? folder : undefined;
  if (!wasAsked) for (const line of await describeOpenTestChanges(job)) say(line);
  say(`\n${describeJobStatus(view, worktree)}\n`, status === 'failed' ? colours.red : undefined);
  const gate = gateOf(job) && { stage: job.cursor.stage, message: gateOf(job)?.describe(job) };
  return {
    json: {
      job: job.id,
      status,
      branch: job.branch,
      worktree: worktree ?? null,
      diff,
      proof: job.work.proof ? { ...job.work.proof, stale: proofIsStale } : null,
      outdatedTests: job.work.outdatedTests.map(({ name, path, reason }) => ({ name, path, reason })),
      possibleBugs: job.work.possibleBugs ?? [],
      review: job.work.review ?? null,
      notes: job.work.notes,
      instructions: view.instructions.map(({ text, isRead }) => ({ text, read: isRead })),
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
  const stopReporting = reportProgress(project, jobId);
  const steering = new Steering(project, jobId);
  const cancel = () => void actOnJob(project, jobId, { type: 'cancel' }).catch(() => undefined);
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    for (;;) {
      steering.listen();
      const job = await project.engine.run(jobId);
      if (!yes) await steering.pause();
      const gate = gateOf(job);
      if (!gate && !yes && canPrompt() && (await askAboutTestChanges(project, job))) continue;
      if (!gate || !(yes || canPrompt())) break;
      if (yes) for (const line of gate.passedBy?.(job) ?? []) say(`  ${line}`);
      await actOnJob(project, jobId, yes ? gate.unattended : await gate.ask(job, await import('./prompts')));
    }
  } catch (error) {
    // Leaving a prompt leaves the job waiting at its gate.
    if (!isDismissal(error)) throw error;
  } finally {
    steering.close();
    stopReporting();
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
  }
}

export async function drive(project: Project, jobId: string, yes: boolean): Promise<Result> {
  await runThroughGates(project, jobId, yes);
  return resultOf(project, jobId, !yes && canPrompt());
}
