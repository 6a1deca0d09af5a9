import PQueue from 'p-queue';
import { findChain } from '../../app/chains/chains';
import { freshnessReader, type Freshness } from '../../app/jobs/freshness';
import type { Project } from '../../app/project';
import { finishJob } from '../../app/schedules/advance';
import { isDue, runDue, runNow } from '../../app/schedules/run';
import {
  unfinishedScheduledJobs,
  lastJobsOf,
  listSchedules,
  removeSchedule,
  saveSchedule,
  scheduleNamed,
  setPaused,
} from '../../app/schedules/schedules';
import { checkReachable } from '../../app/jobs/start';
import type { Job } from '../../domain/job/job';
import type { ModelName } from '../../domain/model';
import { badInput, problemOf } from '../../domain/problem';
import { describeLastRun, describeNextRun, describeWork, type Schedule } from '../../domain/schedule';
import type { CommonOptions } from '../host';
import { prepareModels } from '../job-models';
import { withProject } from '../project';
import { readIssue } from '../read-issue';
import { EXIT, type Result } from '../result';
import { lines, say } from '../terminal';
import { filterOf, type FilterOptions } from './issues';

interface AddOptions extends CommonOptions, FilterOptions {
  task?: string;
  taskFile?: string;
  issues?: number;
  cron?: string;
  timeZone?: string;
  chain?: string;
  model?: ModelName;
  maxDollars?: number;
}

const briefOf = ({ id, status, issue, branch, problem }: Job, { proof, isStale }: Freshness) => ({
  job: id,
  status,
  title: issue.title,
  branch,
  proof: proof?.result ?? null,
  stale: isStale,
  error: problem?.message,
});

const describeJob = ({ job, status, title, proof, stale, error }: ReturnType<typeof briefOf>) => [
  `  ${job}  ${status.padEnd(11)} ${title}${proof ? ` (proof: ${stale ? 'stale' : proof})` : ''}`,
  ...(error ? [`    ${error}`] : []),
];

async function briefsOf(project: Project, jobs: Job[]) {
  const freshnessOf = freshnessReader(project);
  return Promise.all(jobs.map(async (job) => briefOf(job, await freshnessOf(job))));
}

async function resultOf(project: Project, schedules: Schedule[]): Promise<Result> {
  const json = await Promise.all(
    schedules.map(async (one) => ({
      ...one,
      jobs: await briefsOf(project, lastJobsOf(project, one.id)),
    })),
  );
  const rows = json.flatMap((schedule) => [
    `${schedule.name}: ${describeWork(schedule.work)}`,
    `  ${describeNextRun(schedule)}${schedule.cron ? ` (${schedule.cron}, ${schedule.timeZone})` : ''}; at most $${schedule.dollarsADay.toFixed(2)} a day`,
    `  ${schedule.problem ?? describeLastRun(schedule, lastJobsOf(project, schedule.id))}`,
    ...schedule.jobs.flatMap(describeJob),
  ]);
  return {
    json,
    text: lines(rows.length > 0 ? rows : ['No schedules. Add one with: fixwright schedule add']),
  };
}

async function workOf(options: AddOptions) {
  const { task, taskFile, issues: most, search, label, mine } = options;
  const hasFilter = [most, search, label, mine].some((option) => option !== undefined);
  if ([task !== undefined, taskFile !== undefined, hasFilter].filter(Boolean).length !== 1)
    throw badInput(
      'Give either --task, or --task-file, or a filter: --label, --search, --mine or --issues COUNT.',
    );
  if (hasFilter) return { kind: 'issues', filter: filterOf(options), most } as const;
  return { kind: 'task', text: taskFile === undefined ? (task ?? '') : await readIssue(taskFile) } as const;
}

export const add = (name: string, options: AddOptions) =>
  withProject(options, async (project) => {
    const draft = { ...options, name, work: await workOf(options), dollarsADay: options.maxDollars };
    return resultOf(project, [await saveSchedule(project, draft)]);
  });

const changing = (change: (project: Project, id: string) => void) => (name: string, options: CommonOptions) =>
  withProject(options, (project) => {
    change(project, scheduleNamed(project, name).id);
    return resultOf(project, listSchedules(project));
  });

export const remove = changing(removeSchedule);
export const pause = changing((project, id) => setPaused(project, id, true));
export const resume = changing((project, id) => setPaused(project, id, false));
export const list = (options: CommonOptions) =>
  withProject(options, (project) => resultOf(project, listSchedules(project)));

/** A model that is still missing afterwards fails its own schedule's jobs, and no others. */
async function prepare(project: Project, { chain, model }: Schedule, yes: boolean): Promise<void> {
  try {
    await prepareModels(project.host, await findChain(project, chain), { model, yes });
  } catch (error) {
    say(problemOf(error).message);
  }
}

/** Also finishes jobs that an earlier run left behind, where their models can be reached from here. */
async function finishOpenJobs(
  project: Project,
  only: Schedule | undefined,
  allowCommands: boolean,
): Promise<Job[]> {
  const { host } = project;
  const jobs = unfinishedScheduledJobs(project, only);
  const finish = (job: Job) => async () => {
    say(`Job ${job.id}: ${job.issue.title}`);
    try {
      await checkReachable(project, job);
      return await finishJob(project, job.id, { allowCommands });
    } catch (error) {
      return { ...job, problem: problemOf(error) };
    }
  };
  return new PQueue({ concurrency: host.settings().jobsAtOnce }).addAll(jobs.map(finish));
}

export const run = (name: string | undefined, options: CommonOptions & { yes?: boolean }) =>
  withProject(options, async (project): Promise<Result> => {
    const yes = options.yes ?? false;
    const named = name === undefined ? undefined : scheduleNamed(project, name);
    for (const schedule of named ? [named] : listSchedules(project).filter((one) => isDue(one)))
      await prepare(project, schedule, yes);
    const done = named ? [await runNow(project, named)] : await runDue(project);
    const runs = done.map(({ schedule, summary, jobIds, problem }) => ({
      schedule: schedule.name,
      summary,
      jobs: jobIds,
      error: problem,
    }));
    const jobs = await briefsOf(project, await finishOpenJobs(project, named, yes));
    const rows = [
      ...runs.map(({ schedule, summary, error }) => `${schedule}: ${summary} ${error ?? ''}`.trim()),
      ...jobs.flatMap(describeJob),
    ];
    const isWaiting = jobs.some(({ status }) => status === 'waiting');
    if (isWaiting)
      rows.push('A job needs permission to run commands. To see them, run: fixwright resume JOB');
    const hasFailed = [...runs, ...jobs].some(({ error }) => error);
    return {
      json: { runs, jobs },
      text: lines(rows.length > 0 ? rows : ['Nothing is due.']),
      exitCode: hasFailed ? EXIT.failed : isWaiting ? EXIT.waiting : EXIT.done,
    };
  });
