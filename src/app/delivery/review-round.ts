import { plainLines } from '../../checks/process/output';
import { nameOf, type Feedback, type PullRequest } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import type { Note } from '../../domain/job/outcome';
import { cleanPath } from '../../domain/paths';
import { badInput } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { counted, fenced, listed, shorten } from '../../domain/text';
import type { CheckWithLog, Comment } from '../../forge/client';
import { cleanReport } from '../../stages/intake/clean';
import { anotherRound } from '../jobs/actions/delivering';
import type { Handler } from '../jobs/actions/handler';
import type { Project } from '../project';
import { checkReachable } from '../jobs/start';
import { pullRequestOf } from './follow';
import { checkOpen } from './publish';
import { withPushedChanges } from './pushed';

/** The rest wait for the next round. */
const MAX_NOTES = 20;
const LONGEST_NOTE = 1500;
const LOG = { read: 200_000, kept: 3000 };
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm;

type Item = Feedback & { note(): Promise<Note> };

/** Anyone may comment, so this is read as an issue is: without hidden text. */
const visible = (text: string) => shorten(redact(cleanReport(text).text), LONGEST_NOTE);

function ofComment({ id, author, isCollaborator, text, thread, path, line }: Comment): Item {
  const said = { path: path && cleanPath(path), line: line || undefined, text: visible(text) };
  // A stranger's text must not reach the coder as the quote in a collaborator's reply.
  const answering = thread?.isCollaborator || !isCollaborator ? thread : undefined;
  const whole = `${author}: ${said.text}${answering ? `\nThis answers: ${visible(answering.text)}` : ''}`;
  return {
    ...said,
    id,
    from: author,
    kind: isCollaborator ? 'collaborator' : 'other',
    note: () => Promise.resolve({ ...said, from: 'reviewer', text: whole }),
  };
}

/** A log says at its end why it failed. */
const endOf = (log: string) =>
  fenced(
    redact(plainLines(log.slice(-LOG.read)).replace(TIMESTAMP, ''))
      .trimEnd()
      .slice(-LOG.kept),
  );

const ofCheck = (check: CheckWithLog): Item => ({
  id: check.id,
  from: check.name,
  kind: 'check',
  text: 'This check fails.',
  async note() {
    const { summary, log } = await check.details();
    const said = [visible(summary), log?.trim() && `Its log ends:\n${endOf(log)}`].filter(Boolean).join('\n');
    return { from: 'reviewer', text: `The failing check ${check.name}: ${said || 'It gave no reason.'}` };
  },
});

async function newItems(project: Project, job: Job): Promise<Item[]> {
  const pullRequest = pullRequestOf(job);
  const { pulls, feedback } = await project.forge.connect(pullRequest.repository.host, {
    signIn: 'required',
  });
  const pull = await pulls.get(pullRequest);
  checkOpen(pull, pullRequest.forge);
  const [comments, checks] = await Promise.all([
    feedback.comments(pullRequest),
    feedback.checks(pullRequest, pull.head),
  ]);
  return [
    ...comments.map(ofComment),
    ...checks.filter(({ state }) => state === 'failed').map(ofCheck),
  ].filter(({ id, text }) => text && !job.delivery?.addressed?.includes(id));
}

/** The comments and failing checks that have not been addressed yet. */
export const listFeedback = async (project: Project, jobId: string): Promise<Feedback[]> =>
  (await newItems(project, project.store.jobs.get(jobId))).map(({ id, kind, from, text, path, line }) => ({
    id,
    kind,
    from,
    text,
    path,
    line,
  }));

function chosen(items: Item[], ids: string[] | undefined, pullRequest: PullRequest): Item[] {
  const name = nameOf(pullRequest);
  const unknown = ids?.filter((id) => !items.some((item) => item.id === id)) ?? [];
  if (unknown.length > 0)
    throw badInput(
      `${name} has no new comment or failing check ${listed(unknown.map((id) => `"${id}"`))}. List them again.`,
    );
  const found = items.filter(({ id, kind }) => ids?.includes(id) ?? kind !== 'other');
  if (found.length > 0) return found;
  if (items.length === 0) throw badInput(`${name} has no new comments and no failing checks.`);
  throw badInput(
    `${name} has only ${counted(items.length, 'new comment')} from people who are not collaborators. List them, and choose those that the coder should get.`,
  );
}

/** Gives the coder one more round, on what is new on the pull request. Nothing is pushed until the user delivers. */
export const addressReview: Handler<'addressReview'> = async (project, job, { ids }) => {
  await checkReachable(project, job);
  const items = chosen(await newItems(project, job), ids, pullRequestOf(job)).slice(0, MAX_NOTES);
  const notes: Note[] = [];
  for (const item of items) notes.push(await item.note());
  const pushed = await withPushedChanges(project, job);
  const addressed = [...(job.delivery?.addressed ?? []), ...items.map(({ id }) => id)];
  return anotherRound(project, job, {
    type: 'addressReview',
    notes,
    delivery: { ...pushed?.delivery, addressed },
    head: pushed?.head,
  });
};
