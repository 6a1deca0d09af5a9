import { listAttempts, getJob } from '../app/jobs/read';
import type { Project } from '../app/project';
import type { Attempt } from '../domain/job/attempt';
import { WorkStage, type Cursor, type Stage } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import type { Plan } from '../domain/job/plan';
import { describeCitation } from '../domain/research';
import type { Activity } from '../protocol/job-view';
import { STAGE_NAMES } from '../protocol/stage-names';
import { showIndexStatus } from './codebase';
import { describeProof } from '../domain/proof/describe';
import { leftOut } from '../domain/proof/summary';
import { describeResearch } from './describe-research';
import { colours, progress, say } from './terminal';
import { ToolLines } from './tool-lines';

const LONG_WAIT_MILLISECONDS = 10_000;
const RUN_COMMANDS: Stage[] = ['reproduce', 'code', 'verify', 'strengthen', 'recheck'];

function describePlan({ summary, tasks, risks, tests, commands, citations = [] }: Plan): string[] {
  return [
    summary,
    ...tasks.flatMap((task, index) => [
      `${index + 1}. ${task.title}`,
      ...(task.detail ? [`   ${task.detail}`] : []),
      ...task.files.map(({ path, action, functions }) => {
        const names = functions.map(({ name, start }) =>
          start ? `${name} (line ${start})` : `${name} (new)`,
        );
        return `   ${action} ${path}${names.length > 0 ? `: ${names.join(', ')}` : ''}`;
      }),
    ]),
    ...risks.map(
      ({ level, text, source }) =>
        `Risk, ${level}${source === 'model' ? ', in the model’s opinion' : ''}: ${text}`,
    ),
    ...tests.map((test) => `Test needed: ${test}`),
    ...commands.map(({ purpose, command }) => `Will run, to ${purpose}: ${command}`),
    ...citations.map((citation) => `Source ${describeCitation(citation)}`),
  ];
}

function describeProofOf({ proof, reproduction }: Job['work']): string[] {
  if (!proof) return [];
  const objection = proof.result === 'failed' && reproduction?.objection;
  // The job's result says why a check was left out.
  const forTheResult = leftOut(proof).map(({ reason }) => reason);
  return [
    ...describeProof(proof).filter((line) => !forTheResult.includes(line.trim())),
    ...(objection ? [`The coder says that the test is wrong: ${objection}`] : []),
  ];
}

/** What each stage has found, once it has ended. */
const FINDINGS: Partial<Record<Stage, (job: Job) => string[] | undefined>> = {
  intake: ({ work: { intake } }) =>
    intake ? [`${intake.summary} (${intake.type}, ${intake.language})`, ...intake.notices] : [],
  locate: ({ work: { understanding: found } }) =>
    found
      ? [
          found.problem,
          `Files: ${found.files.join(', ') || 'none'}`,
          `Confidence ${found.confidence}. ${found.reasons.join(' ')}`,
        ]
      : [],
  plan: ({ work }) => (work.plan ? describePlan(work.plan) : []),
  reproduce: ({ work }) => work.reproduction?.tests.map(({ name }) => `Fails before the fix: ${name}`),
  verify: ({ work }) => describeProofOf(work),
  recheck: ({ work }) =>
    describeProofOf(work.recheck?.kind === 'delivery' ? { ...work, proof: work.deliveryProof } : work),
  review: ({ work }) => [
    work.review?.summary ?? '',
    ...work.notes.map(({ path, text }) => `- ${path ? `${path}: ` : ''}${text}`),
  ],
};

function describeEnd(
  { cursor, outcome, notices, usage, model, startedAt, endedAt = startedAt }: Attempt,
  job: Job,
): string[] {
  const found =
    outcome?.kind === 'failed' || (outcome?.kind === 'needs-input' && cursor.stage !== 'locate')
      ? []
      : FINDINGS[cursor.stage]?.(job);
  const cost = usage.dollars > 0 ? `, $${usage.dollars.toFixed(4)}` : '';
  const cached = usage.cachedTokens ? ` (${usage.cachedTokens} cached)` : '';
  const spent = `${model ?? ''}: ${usage.inputTokens} tokens in${cached}, ${usage.outputTokens} out${cost}, ${Math.round((endedAt - startedAt) / 1000)} s`;
  return [
    ...(found ?? (outcome?.kind === 'inconclusive' ? [outcome.reason] : [])),
    ...notices,
    ...(model ? [spent] : []),
  ];
}

const headingOf = ({ stage, candidate, round, task }: Cursor) =>
  [
    STAGE_NAMES[stage],
    ...Object.entries({ candidate, round, task: task + 1 }).flatMap(([name, count]) =>
      count > 1 ? `${name} ${count}` : [],
    ),
  ].join(', ');

/** A reply is for the program to read, so only its growth is shown. */
function showActivity(
  { label, text, since, estimateMilliseconds = 0 }: Activity,
  stage: Stage | undefined,
  tools: ToolLines,
): void {
  // A log keeps every line, so it gets only the long waits, and the steps of a stage that runs commands.
  const mayBeCommand =
    !text && stage !== undefined && RUN_COMMANDS.includes(stage) && !tools.isPending(label);
  const isLong = Math.max(estimateMilliseconds, Date.now() - since) > LONG_WAIT_MILLISECONDS;
  if (!isLong && !mayBeCommand && !process.stderr.isTTY) return;
  const wait =
    estimateMilliseconds > LONG_WAIT_MILLISECONDS && `about ${Math.round(estimateMilliseconds / 1000)} s`;
  progress(`  ${label}`, text ? `${text.length} characters so far` : wait || undefined);
}

/** Prints a job's progress on standard error, until the function that it returns is called. */
export function reportProgress(project: Project, jobId: string): () => void {
  const { events } = project;
  const tools = new ToolLines(project, jobId);
  const earlier = listAttempts(project, jobId).map(({ id }) => id);
  const [begun, ended] = [new Set(earlier), new Set(earlier)];
  // A stage that asked at a gate continues under its heading.
  let asked = false;
  let stage: Stage | undefined;
  let toldResearch = getJob(project, jobId).work.research;
  const onChange = () => {
    const attempts = listAttempts(project, jobId);
    for (const attempt of attempts) {
      const { id, cursor } = attempt;
      if (!WorkStage.safeParse(cursor.stage).success || ended.has(id)) continue;
      if (!begun.has(id) && !asked) say(`\n${headingOf(cursor)}`, colours.bold);
      begun.add(id);
      stage = cursor.stage;
      tools.update(attempts);
      if (!attempt.outcome) continue;
      ended.add(id);
      asked = attempt.outcome.kind === 'needs-input';
      const job = getJob(project, jobId);
      for (const line of [...describeResearch(job.work.research, toldResearch), ...describeEnd(attempt, job)])
        say(`  ${line}`);
      toldResearch = job.work.research;
    }
  };
  const onActivity = (activity: Activity) => {
    if (activity.jobId === jobId) showActivity(activity, stage, tools);
  };
  events.on('changed', onChange).on('activity', onActivity).on('index', showIndexStatus);
  return () => void events.off('changed', onChange).off('activity', onActivity).off('index', showIndexStatus);
}
