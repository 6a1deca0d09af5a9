import type { IncomingIssue } from '../../domain/incoming-issue';
import type { Issue } from '../../domain/issue';
import type { IssueStore } from '../../store/issues';
import type { Project } from '../project';
import { digest, digestsOf, mergeEdits } from './edits';
import { recognise, type Known } from './recognise';

export interface Received {
  issue: Issue;
  outcome: 'added' | 'updated' | 'unchanged';
  /** The source changed a text that the user had changed too. */
  keptOwnText?: boolean;
}

/** Of rows that repeat an issue, the last one counts. */
const withoutRepeats = (incoming: IncomingIssue[]) => [
  ...new Map(incoming.map((one) => [one.key ?? digest([one.serial, one.title, one.body]), one])).values(),
];

function receive(
  store: IssueStore,
  incoming: IncomingIssue,
  known: Known | undefined,
  file?: string,
): Received {
  const { key, serial } = incoming;
  if (!known) {
    const issue = store.add({ ...incoming, body: incoming.body ?? '' });
    store.sources.save({ issueId: issue.id, key, serial, file, seen: digestsOf(issue) });
    return { issue, outcome: 'added' };
  }
  const { issue: stored, source } = known;
  // A copy that has lost its key does not speak for the tracker's issue.
  if (source?.key && !key) return { issue: stored, outcome: 'unchanged' };
  const seen = { ...(source?.seen ?? digestsOf(stored)), ...digestsOf(incoming) };
  const { issue, keptOwnText } = mergeEdits(stored, incoming, source?.seen ?? seen);
  // Only GitHub's own issues have no file, and are dropped when they are no longer wanted.
  store.sources.save({ issueId: issue.id, key, serial, file: file ?? (source ? source.file : ''), seen });
  if (digest(issue) === digest(stored)) return { issue, outcome: 'unchanged', keptOwnText };
  store.save(issue);
  return { issue, outcome: 'updated', keptOwnText };
}

/** Stores issues from a file or from GitHub, all or none. Those that came before are brought up to date. */
export function receiveIssues(
  { store, engine }: Project,
  issues: IncomingIssue[],
  file?: string,
): Received[] {
  const now = Date.now();
  const incoming = withoutRepeats(issues).map((one) => ({ ...one, createdAt: one.createdAt ?? now }));
  const received = store.transaction(() => {
    const known = recognise(store.issues, incoming, file);
    // Lists show the newest first, so this way they show a file in its own order.
    return incoming.toReversed().map((one) => receive(store.issues, one, known.get(one), file));
  });
  engine.changed();
  return received.reverse();
}
