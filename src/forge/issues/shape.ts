import { z } from 'zod';
import type { IncomingIssue } from '../../domain/issues/incoming';
import { identityAt } from './reference';
import { meansClosed, priorityNamed, priorityOfLabels } from './words';

export const MAX_COMMENTS = 300;

export const withLineFeeds = (text: string) => text.replace(/\r\n?/g, '\n');

const Text = z
  .string()
  .nullable()
  .transform((text) => withLineFeeds(text ?? ''));
const Account = z.union([z.string(), z.object({ login: z.string() }).transform(({ login }) => login)]);
const Author = Account.optional().catch(undefined);
const Label = z.union([z.string(), z.object({ name: z.string().default('') }).transform(({ name }) => name)]);

export const CommentJson = z
  .object({ author: Author, user: Author, body: Text.default('') })
  .transform(({ author, user, body }) => ({ author: author ?? user, body }));

/** An issue as GitHub's API, `gh issue list --json` and `fixwright issues list --json` write it. */
export const IssueJson = z.object({
  title: z.string(),
  body: Text.optional(),
  description: Text.optional(),
  number: z.union([z.string(), z.number()]).nullish(),
  html_url: z.string().optional(),
  url: z.string().optional(),
  state: z.string().optional(),
  status: z.string().optional(),
  closed: z.boolean().optional(),
  priority: z.union([z.string(), z.number()]).nullish(),
  labels: z.array(Label).nullish(),
  assignees: z.array(Account).nullish(),
  /** The API gives only their number. */
  comments: z.union([z.array(CommentJson), z.number()]).nullish(),
  created_at: z.string().optional(),
  createdAt: z.union([z.string(), z.number()]).optional(),
  updated_at: z.string().optional(),
  pull_request: z.unknown().optional(),
});
export type IssueJson = z.infer<typeof IssueJson>;

export const ApiIssue = IssueJson.extend({ number: z.int(), html_url: z.string(), updated_at: z.string() });
export type ApiIssue = z.infer<typeof ApiIssue>;

function statusOf({ state, status, closed }: IssueJson): IncomingIssue['status'] {
  const word = state ?? status;
  const isClosed = word === undefined ? closed : meansClosed(word);
  if (isClosed !== undefined) return isClosed ? 'closed' : 'open';
}

export function incomingOf(json: IssueJson): IncomingIssue {
  const labels = json.labels?.filter(Boolean);
  const named = json.priority ? priorityNamed(String(json.priority)) : undefined;
  return {
    ...identityAt(json.html_url ?? json.url),
    serial: json.number?.toString(),
    title: json.title.trim(),
    body: json.body ?? json.description,
    labels,
    priority: named ?? (labels && priorityOfLabels(labels)),
    status: statusOf(json),
    assignees: json.assignees ?? undefined,
    comments: Array.isArray(json.comments) ? json.comments : json.comments === 0 ? [] : undefined,
    createdAt: new Date(json.created_at ?? json.createdAt ?? NaN).getTime() || undefined,
  };
}
