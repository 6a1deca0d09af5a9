import type { Note } from '../../domain/outcome';
import { cleanPath } from '../../domain/paths';
import { badInput } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { shorten } from '../../domain/text';
import { feedbackOn, type Feedback } from '../../forge/feedback';
import { getPull } from '../../forge/pulls';
import { cleanReport } from '../../stages/intake/clean';
import { anotherRound } from '../actions/delivering';
import type { Handler } from '../actions/handler';
import { checkReachable } from '../start-job';
import { checkOpen } from './publish';
import { withPushedChanges } from './pushed';

/** The rest wait for the next round. */
const MOST_NOTES = 20;
const LONGEST_NOTE = 1500;

/** Anyone may comment, so this is read as an issue is: without hidden text. */
const visible = (text: string) => shorten(redact(cleanReport(text).text), LONGEST_NOTE);

function noteOf({ from, text, thread, path, line }: Feedback): Note {
  const answering = thread ? `\nThis answers: ${visible(thread)}` : '';
  return {
    from: 'reviewer',
    text: `${from}: ${visible(text)}${answering}`,
    path: path && cleanPath(path),
    line: line || undefined,
  };
}

/** Gives the coder one more round, on what is new on the pull request. Nothing is pushed until the user delivers. */
export const addressReview: Handler<'addressReview'> = async (project, job) => {
  const { pullRequest, addressed = [] } = job.delivery ?? {};
  if (!pullRequest) throw badInput('This job has no pull request.');
  await checkReachable(project, job);
  const github = await project.forge.connect(pullRequest.repository.host, { signIn: 'required' });
  const pull = await getPull(github, pullRequest);
  checkOpen(pull);
  const fresh = (await feedbackOn(github, pullRequest, pull.head.sha))
    .filter(({ id, text }) => !addressed.includes(id) && visible(text))
    .slice(0, MOST_NOTES);
  if (fresh.length === 0)
    throw badInput(`Pull request #${pull.number} has no new comments and no failing checks.`);
  const pushed = await withPushedChanges(project, job);
  const delivery = { ...pushed?.delivery, addressed: [...addressed, ...fresh.map(({ id }) => id)] };
  return anotherRound(project, job, { notes: fresh.map(noteOf), delivery, head: pushed?.head });
};
