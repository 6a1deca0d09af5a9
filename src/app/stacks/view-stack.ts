import type { Job } from '../../domain/job/job';
import { totalUsage } from '../../domain/model';
import { hasStarted, isTooLarge, nameOf, type Entry, type Stack } from '../../domain/stack/stack';
import { isAtDelivery, isFinished, jobOf, reasonToHold, type StackJobs } from '../../domain/stack/steps';
import type { EntryView, StackState, StackView } from '../../protocol/stack-view';
import { openTestChanges } from '../../domain/proof/verdict';
import { treeOf } from '../../git/commits';
import { changedFiles, type Branch } from './branches';
import { freshnessReader } from '../jobs/freshness';
import type { Project } from '../project';
import { branchesOfStack, jobsOf, worktreeOf } from './context';
import { hasSuccessor, tipOf } from './results';

function stateOfEntry(stack: Stack, entry: Entry, job: Job | undefined): EntryView['state'] {
  if (entry.id === stack.byHand) return 'by-hand';
  if (!entry.run) return 'ahead';
  if (isFinished(entry, job)) return 'done';
  if (job && isAtDelivery(job)) return reasonToHold(job) ? 'held' : 'working';
  if (job?.status === 'waiting') return 'waiting';
  return job?.status === 'queued' || job?.status === 'running' ? 'working' : 'stopped';
}

function stateOf(stack: Stack, jobs: StackJobs): StackState {
  if (stack.status === 'landed') return 'landed';
  const states = stack.entries.map((entry) => stateOfEntry(stack, entry, jobOf(jobs, entry)));
  if (states.some((state) => ['by-hand', 'held', 'waiting'].includes(state))) return 'waiting';
  if (states.length > 0 && states.every((state) => state === 'done')) return 'ready';
  if (stack.problem || states.includes('stopped')) return 'stopped';
  if (stack.status === 'running' || states.includes('working')) return 'working';
  return states.every((state) => state === 'ahead') ? 'draft' : 'stopped';
}

async function viewEntry(
  project: Project,
  stack: Stack,
  entry: Entry,
  job: Job | undefined,
  branches: Map<string, Branch>,
): Promise<EntryView> {
  const { checkout } = stack;
  const state = stateOfEntry(stack, entry, job);
  const view = { ...entry, state, isAhead: false, isEditedByHand: false, isTooLarge: false };
  if (!hasStarted(entry)) return view;
  const { run } = entry;
  const tip = job && state === 'held' ? job.work.head : tipOf(entry, branches);
  const hasMoved = tip !== (run.result ?? run.base);
  const files = hasMoved ? await changedFiles(checkout, run.base, tip) : run.files;
  const trees =
    state === 'done' && run.taken
      ? await Promise.all([tip, run.taken].map((one) => treeOf(checkout, one)))
      : [];
  return {
    ...view,
    run: { ...run, files },
    tip,
    job: job && {
      id: job.id,
      status: job.status,
      stage: job.cursor.stage,
      proof: job.work.proof?.result,
      hasOpenTestChanges: openTestChanges(job.work.proof).length > 0,
      proofIsStale: (await freshnessReader(project)(job)).isStale,
      review: job.work.review,
    },
    reason: job && (state === 'held' ? reasonToHold(job) : job.problem?.message),
    isAhead: state === 'done' && hasMoved && hasSuccessor(stack, entry.id),
    isEditedByHand: trees[0] !== trees[1],
    isTooLarge: isTooLarge(files),
  };
}

export async function viewStack(project: Project, stackId: string): Promise<StackView> {
  const { store } = project;
  const stack = store.stacks.get(stackId);
  const jobs = jobsOf(project, stack);
  const jobIds = new Set([...jobs.keys(), ...stack.superseded.flatMap(({ jobId }) => jobId ?? [])]);
  const usage = totalUsage(
    [...jobIds].flatMap((id) => store.attempts.list(id)).map((attempt) => attempt.usage),
  );
  // Merging has moved the branches onto one commit, so they no longer show each entry's own work.
  const branches = stack.status === 'landed' ? new Map<string, Branch>() : await branchesOfStack(stack);
  return {
    ...stack,
    entries: await Promise.all(
      stack.entries.map((entry) => viewEntry(project, stack, entry, jobOf(jobs, entry), branches)),
    ),
    state: stateOf(stack, jobs),
    worktree: worktreeOf(project, stackId, 'by-hand').folder,
    usage,
  };
}

export interface StackRow {
  id: string;
  name: string;
  state: StackState;
  done: number;
  total: number;
  /** What it needs the user for, unless that is a job's gate, which the job announces itself. */
  notice: string | undefined;
}

function noticeOf(stack: Stack, jobs: StackJobs, state: StackState): string | undefined {
  const states = stack.entries.map((entry) => stateOfEntry(stack, entry, jobOf(jobs, entry)));
  const [byHand, held] = [states.indexOf('by-hand'), states.indexOf('held')];
  if (stack.problem) return stack.problem.message;
  if (byHand >= 0) return 'It is paused for your work.';
  if (held >= 0) return `Task ${held + 1} needs your decision before the rest builds on it.`;
  return state === 'ready' ? 'Every task has finished, and it is ready to merge.' : undefined;
}

/** Newest first. It asks git nothing, so it can be called at every change. */
export function listStacks(project: Project): StackRow[] {
  return project.store.stacks.list(project.repository.root).map((stack) => {
    const { id, entries, status } = stack;
    const jobs = status === 'landed' ? new Map<string, Job>() : jobsOf(project, stack);
    const done = entries.filter((entry) => isFinished(entry, jobOf(jobs, entry))).length;
    const state = stateOf(stack, jobs);
    return {
      id,
      name: nameOf(stack),
      state,
      done,
      total: entries.length,
      notice: noticeOf(stack, jobs, state),
    };
  });
}
