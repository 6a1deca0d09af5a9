import type { Job } from '../../domain/job/job';
import { hasTools, type Profile } from '../../domain/model';
import { badInput } from '../../domain/problem';
import type { ChatTurn } from '../../domain/stack/chat';
import { isAtDelivery } from '../../domain/stack/steps';
import { plannedTasks } from '../../domain/job/tasks';
import { fenced } from '../../domain/text';
import { changesBetween, patchBetween } from '../../git/changes';
import { listPart, textPart } from '../../models/budget';
import { changedPlaces } from '../../stages/review/review';
import { codePart, surroundings } from '../../stages/prompts/excerpts';
import { issuePart } from '../../stages/prompts/issue';
import { promptFrom } from '../../stages/prompts/prompt';
import { Sources } from '../../stages/prompts/sources';
import { describeTasks } from '../../stages/prompts/tasks';
import type { Project } from '../project';
import { viewJob } from '../jobs/view';
import template from './change.md';
import { historyPart } from './prompt';
import { takeTurn, type AskOptions, type ChatTopic } from './turn';

function evidenceOf({ work: { proof, review, notes } }: Job, isStale: boolean): string[] {
  const facts = [
    proof ? `The tests' result is "${proof.result}". ${proof.reason}` : 'No tests were run.',
    ...(proof && isStale
      ? ['That result is stale: the tests ran on other code than the user would get now.']
      : []),
    ...(proof?.caveats ?? []),
    ...(review ? [`The review's verdict is "${review.verdict}". ${review.summary}`] : []),
    ...notes.map(({ text }) => `Still open: ${text}`),
    ...(proof?.tests ?? []).map(
      ({ name, before, after }) => `Test "${name}": ${before} before, ${after} after.`,
    ),
  ];
  return facts.map((fact) => `- ${fact}`);
}

async function prepare(project: Project, jobId: string, question: string, profile: Profile) {
  const { store, codebase } = project;
  const { job, instructions, proofIsStale } = await viewJob(project, jobId);
  const { checkout, base, work } = job;
  const sources = await Sources.at({ root: checkout, codebase }, work.head);
  const changes = await changesBetween(checkout, base.commit, work.head);
  const paths = changes.map(({ path }) => path);
  const optional = changes.flatMap(changedPlaces).map((place) => surroundings(place));
  const files = await sources.openAll(paths);
  const code = codePart(
    { files, needed: [], optional, lines: profile.contextLines, about: question, numbered: true },
    0.15,
  );
  const patch = await patchBetween(checkout, base.commit, work.head);
  const told = instructions.filter(({ isRead }) => isRead).map(({ text }) => text);
  const prompt = promptFrom({}, template, {
    question: textPart('your question', question, 0.1),
    diff: textPart('the diff', fenced(patch.trimEnd(), 'diff'), 0.3),
    issue: issuePart({ job, told }, 0.15),
    evidence: listPart('the proof', evidenceOf(job, proofIsStale), 0.08),
    plan: listPart('the plan', describeTasks(plannedTasks(work)), 0.07),
    history: historyPart(store.questions.list(jobId).filter(({ reply }) => reply)),
    code,
    hasTools: hasTools(profile),
  });
  return { prompt, code, sources, paths, images: store.images.of(['job', jobId]) };
}

/** Answers a question about a finished job's change. The job itself stays as it is. */
export async function askAboutJob(
  project: Project,
  jobId: string,
  text: string,
  options: AskOptions,
): Promise<ChatTurn> {
  const { jobs, questions } = project.store;
  const job = jobs.get(jobId);
  if (!isAtDelivery(job))
    throw badInput('This job has no finished change to ask about. Let it finish first.');
  const subject: ChatTopic = {
    add: (turn) => questions.add(jobId, turn),
    update: (turn) => questions.update(turn),
    planner: () => job.models.planner,
    prepare: (question, { profile }) => prepare(project, jobId, question, profile),
  };
  return takeTurn(project, subject, text, options);
}
