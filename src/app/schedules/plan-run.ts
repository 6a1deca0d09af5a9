import { draftFromText, type Issue } from '../../domain/issues/issue';
import { isInProgress } from '../../domain/issues/list';
import type { Schedule } from '../../domain/schedule';
import { counted } from '../../domain/text';
import type { ScheduledJob } from '../../store/schedules';
import { listIssues, newestJob } from '../tracker/issues';
import type { Project } from '../project';
import { dayIn } from './cron';

const CENT = 0.01;
/** Split any finer, a budget would stop every job part of the way. */
const USEFUL_DOLLARS = 0.25;

/** A task has one issue, which every run opens again. Undefined while its last job is in progress. */
function issueOfTask(project: Project, text: string): Issue | undefined {
  const { store, repository } = project;
  const draft = draftFromText(text);
  const issue = store.issues.withText(draft) ?? store.issues.add(draft);
  const isPlanned = store.schedules.unfinished(repository.root).some(({ issueId }) => issueId === issue.id);
  if (isPlanned || isInProgress(newestJob(project, issue.id))) return undefined;
  store.issues.save({ ...issue, status: 'open' });
  return issue;
}

function issuesFor(project: Project, { work }: Schedule, affordable: number): Issue[] {
  if (work.kind === 'task') return [issueOfTask(project, work.text)].filter((issue) => issue !== undefined);
  const limit = Math.min(work.most, affordable);
  const rows = listIssues(project, {
    ...work.filter,
    status: 'open',
    untried: true,
    order: 'priority',
    limit,
  });
  return rows.map(({ issue }) => issue);
}

/**
 * Decides a run's jobs, and shares out what is left of the day's budget as their caps. It belongs in the
 * transaction that claims the run, so that two runs never take the same issue or the same money.
 */
export function planRun(
  project: Project,
  schedule: Schedule,
  now: number,
): { planned: ScheduledJob[]; summary: string } {
  const { schedules } = project.store;
  const day = dayIn(schedule.timeZone, now);
  const left = schedule.dollarsADay - schedules.committed(schedule.id, day);
  if (left < CENT)
    return {
      planned: [],
      summary: `Skipped: the day’s $${schedule.dollarsADay.toFixed(2)} is spent, or reserved for its jobs.`,
    };
  const issues = issuesFor(project, schedule, Math.max(1, Math.floor(left / USEFUL_DOLLARS)));
  if (issues.length === 0) {
    const isTask = schedule.work.kind === 'task';
    return {
      planned: [],
      summary: isTask ? 'Skipped: its last job is in progress, or waits for you.' : 'No new issue matches.',
    };
  }
  const dollars = Math.min(project.host.settings().caps.dollars, left / issues.length);
  return {
    planned: issues.map(({ id }) =>
      schedules.add({ scheduleId: schedule.id, issueId: id, dollars, placedAt: now }, day),
    ),
    summary: `${counted(issues.length, 'job')} queued.`,
  };
}
