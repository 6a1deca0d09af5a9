import { z } from 'zod';
import type { PullRequest } from '../domain/delivery';
import type { GitHub, Route } from './client';
import { hasStatus } from './errors';
import { inPath } from './pulls';

/** Something that a person or a check has said about a pull request. */
export interface Feedback {
  /** Stays the same from one reading to the next. */
  id: string;
  /** Such as "ana" or "The failing check build". */
  from: string;
  text: string;
  /** What it answers. */
  thread?: string;
  path?: string;
  line?: number;
}

const MOST_CHECKS = 10;
const MOST_ANNOTATIONS = 10;

const Comment = z.object({
  id: z.number(),
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  body: z.string().nullish(),
});
type Comment = z.infer<typeof Comment>;
const Review = Comment.extend({ state: z.string() });
const LineComment = Comment.extend({
  path: z.string(),
  line: z.int().nullish(),
  side: z.string().optional(),
  in_reply_to_id: z.number().nullish(),
});
const CheckRun = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.string().nullable(),
  output: z.object({
    title: z.string().nullable(),
    summary: z.string().nullable(),
    text: z.string().nullable(),
  }),
});
const Annotation = z.object({
  path: z.string(),
  start_line: z.int(),
  annotation_level: z.string().nullable(),
  message: z.string().nullable(),
});
const Status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: z.string().nullable(),
});

const said = (kind: string, { id, user, body }: Comment): Feedback => ({
  id: `${kind} ${id}`,
  from: user?.login ?? 'Someone',
  text: body ?? '',
});

/** An approval that says more than "Looks good to me" may ask for something. */
const LONGEST_PRAISE = 30;

async function commentsOn(github: GitHub, { repository, number }: PullRequest): Promise<Feedback[]> {
  const pull = { ...inPath(repository), pull_number: number };
  const issue = { ...inPath(repository), issue_number: number };
  const [reviews, onLines, talk] = await Promise.all([
    github.list('GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews', pull, z.array(Review)),
    github.list('GET /repos/{owner}/{repo}/pulls/{pull_number}/comments', pull, z.array(LineComment)),
    github.list('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', issue, z.array(Comment)),
  ]);
  return [
    ...reviews
      .filter(
        ({ state, body }) =>
          state === 'CHANGES_REQUESTED' ||
          state === 'COMMENTED' ||
          (state === 'APPROVED' && (body ?? '').length > LONGEST_PRAISE),
      )
      .map((review) => said('review', review)),
    ...onLines.map((comment) => ({
      ...said('line', comment),
      thread: onLines.find(({ id }) => id === comment.in_reply_to_id)?.body ?? undefined,
      path: comment.path,
      // A line on the left is one of the old file.
      line: comment.side === 'LEFT' ? undefined : (comment.line ?? undefined),
    })),
    // Bots review on lines; in the conversation they report coverage and deployments.
    ...talk.filter(({ user }) => user?.type !== 'Bot').map((comment) => said('comment', comment)),
  ];
}

async function failingChecks(github: GitHub, { repository }: PullRequest, ref: string): Promise<Feedback[]> {
  // A token may be allowed to read pull requests but not checks.
  const list = <Item>(route: Route, parameters: object, schema: z.ZodType<Item[]>) =>
    github.list(route, { ...inPath(repository), ...parameters }, schema).catch((error: unknown) => {
      if (hasStatus(error, 403, 404)) return [];
      throw error;
    });
  const [runs, statuses] = await Promise.all([
    list(
      'GET /repos/{owner}/{repo}/commits/{ref}/check-runs',
      { ref },
      z.object({ check_runs: z.array(CheckRun) }).transform((page) => page.check_runs),
    ),
    list(
      'GET /repos/{owner}/{repo}/commits/{ref}/status',
      { ref },
      z.object({ statuses: z.array(Status) }).transform((page) => page.statuses),
    ),
  ]);
  const feedback = statuses
    .filter(({ state }) => state === 'failure' || state === 'error')
    .map(({ id, context, description }) => ({ id: `status ${id}`, name: context, lines: [description] }));
  const failed = runs.filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out');
  for (const { id, name, output } of failed.slice(0, MOST_CHECKS)) {
    const route = 'GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations';
    const places = (await list(route, { check_run_id: id }, z.array(Annotation)))
      .filter(({ annotation_level }) => annotation_level === 'failure')
      .slice(0, MOST_ANNOTATIONS)
      .map(({ path, start_line, message }) => `${path}:${start_line}: ${message ?? ''}`);
    feedback.push({ id: `check ${id}`, name, lines: [output.title, ...places, output.summary, output.text] });
  }
  return feedback.map(({ id, name, lines }) => ({
    id,
    from: `The failing check ${name}`,
    text: lines.filter(Boolean).join('\n') || 'It gave no reason.',
  }));
}

/** Reviews, comments, and the checks that fail on the commit `head`. */
export async function feedbackOn(
  github: GitHub,
  pullRequest: PullRequest,
  head: string,
): Promise<Feedback[]> {
  const lists = await Promise.all([
    commentsOn(github, pullRequest),
    failingChecks(github, pullRequest, head),
  ]);
  return lists.flat().filter(({ text }) => text.trim());
}
