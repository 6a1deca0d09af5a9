import type { z } from 'zod';
import { type Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { ScheduleDraft, type Schedule } from '../../domain/schedule';
import { newId } from '../../store/columns';
import { findChain } from '../chains/chains';
import type { Project } from '../project';
import { checkDefined } from '../jobs/start';
import { dayIn, nextTime } from './cron';

const isNamed = (name: string) => (schedule: Schedule) =>
  schedule.name.toLowerCase() === name.trim().toLowerCase();

export const listSchedules = ({ store, repository }: Project): Schedule[] =>
  store.schedules.list(repository.root);

export function scheduleNamed(project: Project, name: string): Schedule {
  const all = listSchedules(project);
  const found = all.find(isNamed(name));
  if (found) return found;
  const others = all.length > 0 ? `Use one of ${all.map((one) => one.name).join(', ')}.` : 'Add one first.';
  throw badInput(`There is no schedule named "${name}". ${others}`);
}

export const dueAfter = ({ cron, timeZone, paused }: ScheduleDraft, now: number) => {
  const next = cron === undefined ? undefined : nextTime(cron, timeZone, now);
  return paused ? undefined : next;
};

/** Stores changes on top of what another process may have stored meanwhile. */
export function updateSchedule(
  { store, repository }: Project,
  id: string,
  change: (stored: Schedule) => Partial<Schedule>,
): void {
  store.transaction(() => {
    const stored = store.schedules.find(id);
    if (stored) store.schedules.save(repository.root, { ...stored, ...change(stored) });
  });
}

type Draft = z.input<typeof ScheduleDraft>;

function parseDraft(given: Draft): ScheduleDraft {
  const { data: draft, error } = ScheduleDraft.safeParse(given);
  if (!draft) throw badInput(error.issues.map(({ message }) => message).join(' '));
  return draft;
}

/** `read` is called again under the write lock. A time that is due stays due unless the times were changed. */
async function save(project: Project, id: string, read: () => Draft): Promise<Schedule> {
  const { store, repository } = project;
  const { timeZone, chain, model } = parseDraft(read());
  dayIn(timeZone, Date.now());
  await checkDefined(project.host, await findChain(project, chain), model);
  const schedule = store.transaction(() => {
    const draft = parseDraft(read());
    const dueAt = dueAfter(draft, Date.now());
    if (listSchedules(project).some((other) => other.id !== id && isNamed(draft.name)(other)))
      throw badInput(`A schedule named "${draft.name}" exists. Choose another name, or remove that one.`);
    const stored = store.schedules.find(id);
    const keepsTimes =
      stored && (['cron', 'timeZone', 'paused'] as const).every((key) => stored[key] === draft[key]);
    const saved = { ...draft, id, dueAt: keepsTimes ? stored.dueAt : dueAt, lastRun: stored?.lastRun };
    store.schedules.save(repository.root, saved);
    return saved;
  });
  project.engine.changed();
  return schedule;
}

export function getSchedule({ store }: Project, id: string): Schedule {
  const schedule = store.schedules.find(id);
  if (!schedule) throw badInput('This schedule has been deleted. Create a new one.');
  return schedule;
}

export const saveSchedule = (project: Project, draft: Draft) => save(project, newId(), () => draft);

/** Saves only `changes`, so whatever else has changed meanwhile stays. */
export const editSchedule = (project: Project, id: string, changes: Partial<ScheduleDraft>) =>
  save(project, id, () => ({ ...getSchedule(project, id), ...changes }));

/** Times that pass during a pause are not caught up. */
export function setPaused(project: Project, id: string, paused: boolean): void {
  updateSchedule(project, id, (stored) =>
    stored.paused === paused ? {} : { paused, dueAt: dueAfter({ ...stored, paused }, Date.now()) },
  );
  project.engine.changed();
}

/** Its jobs stay, and wait at their gates like any other. */
export function removeSchedule({ store, engine }: Project, id: string): void {
  store.schedules.remove(id);
  engine.changed();
}

export const lastJobsOf = ({ store }: Project, scheduleId: string): Job[] =>
  store.schedules.lastJobs(scheduleId);

/** The jobs that runs of one schedule, or of any, have started and not yet finished. */
export const unfinishedScheduledJobs = ({ store, repository }: Project, only?: Schedule): Job[] =>
  store.schedules
    .unfinished(repository.root)
    .filter(({ scheduleId }) => !only || scheduleId === only.id)
    .flatMap(({ jobId }) => (jobId && store.jobs.find(jobId)) || []);
