import { badInput, problemOf } from '../../domain/problem';
import type { Schedule } from '../../domain/schedule';
import type { ScheduledJob } from '../../store/schedules';
import { findChain } from '../chains/chains';
import type { Project } from '../project';
import { checkReachable, modelsForJob, startJob } from '../jobs/start';
import { refreshIssue, isListed, loadIssues } from '../tracker/forge';
import { planRun } from './plan-run';
import { updateSchedule, dueAfter, listSchedules } from './schedules';

const MOST_PAGES = 10;
/** After this long with no job, the process that planned one is taken to have died. */
const ABANDONED_MILLISECONDS = 5 * 60_000;

export interface ScheduleRun {
  /** As it was before the run. */
  schedule: Schedule;
  summary: string;
  jobIds: string[];
  problem?: string;
}

/** Gets the matching issues from the forge, if its list is on. It returns what went wrong, since the stored issues can still be used. */
async function fetchMatching(project: Project, { work }: Schedule): Promise<string | undefined> {
  const [remote] = work.kind === 'issues' ? await project.forge.remotes() : [];
  if (work.kind === 'task' || !remote || !isListed(project, remote)) return undefined;
  try {
    for (let page = 1; page <= MOST_PAGES; page++)
      if (!(await loadIssues(project, { filter: work.filter, page, signIn: 'silent' })).hasMore) break;
  } catch (error) {
    return `Stored issues were used. ${problemOf(error).message}`;
  }
}

async function startJobs(project: Project, schedule: Schedule, planned: ScheduledJob[]) {
  const { schedules } = project.store;
  const jobIds: string[] = [];
  let problem: string | undefined;
  let offline: string | undefined;
  for (const { id, issueId, dollars } of planned) {
    try {
      offline ??= await refreshIssue(project, issueId);
      if (project.store.issues.get(issueId).status === 'closed') {
        schedules.cancel(id);
        continue;
      }
      const job = await startJob(project, {
        issueId,
        chain: schedule.chain,
        model: schedule.model,
        dollars,
        claim({ id: jobId }) {
          if (!schedules.assignJob(id, jobId)) throw badInput('Another process has started this job.');
        },
      });
      jobIds.push(job.id);
    } catch (error) {
      if (schedules.cancel(id)) problem = problemOf(error).message;
    }
  }
  if (problem) updateSchedule(project, schedule.id, () => ({ problem }));
  return { jobIds, problem };
}

/** With `dueAt`, it runs only if that time has not been claimed by another window or process meanwhile. */
async function run(
  project: Project,
  schedule: Schedule,
  now: number,
  dueAt?: number,
): Promise<ScheduleRun | undefined> {
  const { store, repository } = project;
  // A host that cannot do the work leaves the due time to one that can.
  const chain = await findChain(project, schedule.chain);
  await checkReachable(project, { chain, models: await modelsForJob(project, schedule.model) });
  const warning = await fetchMatching(project, schedule);
  const claimed = store.transaction(() => {
    const stored = store.schedules.find(schedule.id);
    if (!stored || (dueAt !== undefined && stored.dueAt !== dueAt)) return undefined;
    const { planned, summary } = planRun(project, stored, now);
    const lastRun = { at: now, summary: [summary, warning].filter(Boolean).join(' ') };
    // Counted from now, so any number of missed times make one run.
    const next = isDue(stored, now) ? dueAfter(stored, now) : stored.dueAt;
    store.schedules.save(repository.root, { ...stored, dueAt: next, lastRun, problem: undefined });
    return { stored, planned, summary: lastRun.summary };
  });
  if (!claimed) return undefined;
  const started = await startJobs(project, claimed.stored, claimed.planned);
  project.engine.changed();
  return { schedule, summary: claimed.summary, ...started };
}

export const isDue = ({ dueAt }: Schedule, now = Date.now()) => dueAt !== undefined && dueAt <= now;

/** Runs it whether or not it is due or paused, within its cap. */
export async function runNow(project: Project, schedule: Schedule, now = Date.now()): Promise<ScheduleRun> {
  const done = await run(project, schedule, now);
  if (!done) throw badInput(`The schedule "${schedule.name}" has been removed.`);
  return done;
}

/** Queues the jobs of every schedule that is due. One that cannot run stays due, and holds up no other. */
export async function runDue(project: Project, now = Date.now()): Promise<ScheduleRun[]> {
  const runs: ScheduleRun[] = [];
  const abandoned = project.store.schedules
    .unfinished(project.repository.root)
    .filter(({ jobId, placedAt }) => !jobId && placedAt + ABANDONED_MILLISECONDS < now);
  for (const schedule of listSchedules(project)) {
    const own = abandoned.filter(({ scheduleId }) => scheduleId === schedule.id);
    await startJobs(project, schedule, own);
    if (!isDue(schedule, now)) continue;
    try {
      const done = await run(project, schedule, now, schedule.dueAt);
      if (done) runs.push(done);
    } catch (error) {
      const problem = problemOf(error).message;
      runs.push({ schedule, summary: 'It could not run, and stays due.', jobIds: [], problem });
      if (problem === schedule.problem) continue;
      updateSchedule(project, schedule.id, () => ({ problem }));
      project.engine.changed();
    }
  }
  return runs;
}
