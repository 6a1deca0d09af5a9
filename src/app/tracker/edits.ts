import { createHash } from 'node:crypto';
import type { IncomingIssue } from '../../domain/issues/incoming';
import type { Issue } from '../../domain/issues/issue';
import type { IssueSource } from '../../store/issue-sources';

/** What both the user and the issue's source can change. */
const FIELDS = ['title', 'body', 'priority', 'labels', 'status'] as const;

export const digest = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 16);

export const digestsOf = (issue: Partial<Issue>): IssueSource['seen'] =>
  Object.fromEntries(
    FIELDS.flatMap((field) => (issue[field] === undefined ? [] : [[field, digest(issue[field])]])),
  );

export const isEditedHere = (issue: Issue, { seen }: IssueSource) =>
  Object.entries(digestsOf(issue)).some(([field, now]) => seen[field] !== now);

/**
 * Takes what the source has changed since it was `seen`, and keeps what the user has. Where both have
 * changed a title or a body, the user's words stay, since no other copy of them exists.
 */
export function mergeEdits(stored: Issue, incoming: IncomingIssue, seen: IssueSource['seen']) {
  const ours = digestsOf(stored);
  const theirs = digestsOf(incoming);
  const changed = FIELDS.filter(
    (field) => theirs[field] && ![seen[field], ours[field]].includes(theirs[field]),
  );
  const clashing = changed.filter(
    (field) => ['title', 'body'].includes(field) && ours[field] !== seen[field],
  );
  const taken = changed.filter((field) => !clashing.includes(field));
  const issue: Issue = {
    ...stored,
    ...Object.fromEntries(taken.map((field) => [field, incoming[field]])),
    comments: incoming.comments ?? stored.comments,
    assignees: incoming.assignees ?? stored.assignees,
    origin: incoming.origin ?? stored.origin,
  };
  return { issue, keptOwnText: clashing.length > 0 };
}
