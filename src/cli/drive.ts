import { actOnJob } from '../app/act-on-job';
import { patchOf } from '../app/changes';
import type { Project } from '../app/project';
import { viewJob } from '../app/view-job';
import { isGate } from '../domain/cursor';
import { isDelivered } from '../domain/delivery';
import type { Job } from '../domain/job';
import type { Remedy } from '../domain/problem';
import { isAtDelivery } from '../domain/stack/steps';
import type { JobView } from '../domain/view';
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

function standingOf({ job: { id, work }, proofIsStale, actions }: JobView): string[] {
  const open = work.notes.map(({ text }) => `Still open: ${text}`);
  if (!work.proof) return open;
  const stale = actions.includes('rebase')
    ? `That proof is stale: your branch has moved. Renew it with: fixwright prove ${id} --rebase`
    : `That proof is stale: it is for other hunks. Renew it with: fixwright prove ${id}`;
  return [...open, verdictOf(work.proof), ...work.proof.caveats, ...(proofIsStale ? [stale] : [])];
}

function waysOn({ id, branch, checkout, work, delivery }: Job): string[] {
  if (work.head === work.reproduction?.commit || work.proof?.result === 'failed')
    return [
      `The work so far is on branch ${branch}; your files are untouched.`,
      `Ask for another round with: fixwright resume ${id} --request-changes TEXT`,
    ];
  if (delivery?.pullRequest) return [`Update the pull request with: fixwright deliver ${id} --pr`];
  // In a subfolder, git apply silently skips the files outside it.
  const apply = checkout === process.cwd() ? 'git apply' : `git -C "${checkout}" apply`;
  const repo = checkout === process.cwd() ? '' : ` --repo "${checkout}"`;
  return [
    `The change is on branch ${branch}; your files are untouched.`,
    `Apply it with: fixwright diff ${id}${repo} | ${apply}`,
    `Or commit it with: fixwright deliver ${id}${repo} --squash, --merge or --pr`,
  ];
}

function closingWords(view: JobView): string {
  const { job } = view;
  const { id, status, problem } = job;
  if (status === 'done' && isDelivered(job.delivery)) return 'This job has been delivered.';
  if (job.stack && isAtDelivery(job)) return `Go on with its stack: fixwright stack run ${job.stack.id}`;
  if (status === 'ready') return [...standingOf(view), ...waysOn(job)].join('\n');
  if (status === 'done') return 'Every hunk of this job has been decided.';
  return [
    problem?.message ?? gateOf(job)?.describe(job) ?? `The job was ${status}.`,
    howToResume(id, problem?.remedy),
    ...(view.actions.includes('rebase')
      ? ['Your branch has moved. Add --rebase to move the job onto it.']
      : []),
  ].join('\n');
}

async function resultOf(project: Project, jobId: string): Promise<Result> {
  const view = await viewJob(project, jobId);
  const { job, usage, proofIsStale } = view;
  const diff = await patchOf(job);
  const status = job.status === 'done' ? 'ready' : job.status === 'interrupted' ? 'failed' : job.status;
  say(`\n${closingWords(view)}\n`, status === 'failed' ? colours.red : undefined);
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
  const stopNarrating = narrate(project, jobId);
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
    stopNarrating();
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
  }
}

export async function drive(project: Project, jobId: string, yes: boolean): Promise<Result> {
  await runThroughGates(project, jobId, yes);
  return resultOf(project, jobId);
}
