import { setTimeout as sleep } from 'node:timers/promises';
import type { IncomingIssue } from '../../domain/issues/incoming';
import type { Issue } from '../../domain/issues/issue';
import { mapInBatches } from '../../platform/batches';
import type { IssueStore } from '../../store/issues';
import type { Store } from '../../store/store';
import type { Project } from '../project';
import { digest, digestsOf, mergeEdits } from './edits';
import { recognise, type KnownIssue } from './recognise';
import type { ImportedFile } from './versions';

const ISSUES_BETWEEN_PAUSES = 250;
const PAUSE_MILLISECONDS = 15;

export interface ReceivedIssue {
  issue: Issue;
  outcome: 'added' | 'updated' | 'unchanged';
  /** The source changed a text that the user had changed too. */
  keptOwnText?: boolean;
  /** It was open here until now. */
  wasClosedBySource?: boolean;
}

/** Of rows that repeat an issue, the last one counts. With no key or ID, only an exact copy is a repeat. */
async function withoutRepeats(incoming: IncomingIssue[]): Promise<IncomingIssue[]> {
  const nameOf = (one: IncomingIssue) =>
    one.key ?? digest(one.serial === undefined ? one : [one.serial, one.title, one.body]);
  return [...new Map(await mapInBatches(incoming, (one) => [nameOf(one), one] as const)).values()];
}

function receive(
  store: IssueStore,
  incoming: IncomingIssue,
  recognised: KnownIssue | undefined,
  from: ImportedFile,
): ReceivedIssue {
  const { key, serial } = incoming;
  // Another window may have stored or deleted it since it was looked up.
  const keyed = key === undefined ? undefined : store.sources.withKey(key);
  const known = keyed ? { id: keyed.issueId, source: keyed } : recognised;
  if (!known || !store.has(known.id)) {
    const issue = store.add({ ...incoming, body: incoming.body ?? '' });
    store.sources.save({ issueId: issue.id, key, serial, ...from, seen: digestsOf(issue) });
    return { issue, outcome: 'added' };
  }
  const { source } = known;
  const stored = store.get(known.id);
  // A copy that has lost its key must not update the tracker's issue.
  if (source?.key && !key) return { issue: stored, outcome: 'unchanged' };
  const seen = { ...(source?.seen ?? digestsOf(stored)), ...digestsOf(incoming) };
  const { issue, keptOwnText } = mergeEdits(stored, incoming, source?.seen ?? seen);
  // Only a forge's own issues have no file, and are dropped when they are no longer wanted.
  const { file, location }: ImportedFile = from.file === undefined ? (source ?? { file: '' }) : from;
  store.sources.save({ issueId: issue.id, key, serial, file, location, seen });
  if (JSON.stringify(issue) === JSON.stringify(stored)) return { issue, outcome: 'unchanged', keptOwnText };
  store.save(issue);
  const wasClosedBySource = issue.status === 'closed' && stored.status === 'open';
  return { issue, outcome: 'updated', keptOwnText, wasClosedBySource };
}

/** Stores issues from a file or a forge. Those that came before are updated, so it can be repeated. */
export async function storeIssues(
  store: Store,
  issues: IncomingIssue[],
  from: ImportedFile,
): Promise<ReceivedIssue[]> {
  const now = Date.now();
  const incoming = await withoutRepeats(issues);
  const known = await recognise(store.issues, incoming, from);
  // Lists show the newest first, so this way they show a file in its own order.
  const reversed = incoming.toReversed();
  const received: ReceivedIssue[] = [];
  while (received.length < reversed.length) {
    // SQLite has no queue for its write lock: without a pause, a job in another process could not write at all.
    if (received.length > 0) await sleep(PAUSE_MILLISECONDS);
    const batch = await mapInBatches(
      reversed.slice(received.length, received.length + ISSUES_BETWEEN_PAUSES),
      (one) => receive(store.issues, { ...one, createdAt: one.createdAt ?? now }, known.get(one), from),
      (turn) => store.transaction(turn),
    );
    received.push(...batch);
  }
  return received.reverse();
}

export async function receiveIssues(
  { store, engine }: Project,
  issues: IncomingIssue[],
): Promise<ReceivedIssue[]> {
  const received = await storeIssues(store, issues, {});
  engine.changed();
  return received;
}
