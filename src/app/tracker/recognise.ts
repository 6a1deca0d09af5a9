import type { IncomingIssue } from '../../domain/issues/incoming';
import { withComments, type Issue } from '../../domain/issues/issue';
import { mapInBatches } from '../../platform/batches';
import type { IssueSource } from '../../store/issue-sources';
import type { IssueStore } from '../../store/issues';
import { digest, digestsOf } from './edits';
import {
  areAlike,
  fromEarlierVersions,
  mayBeSameFile,
  MIN_DISTINCTIVE_BODY,
  type RowFingerprint,
  type ImportedFile,
} from './versions';

export interface KnownIssue {
  id: string;
  source?: IssueSource;
}

/** A stored issue that no row has been found for. */
interface StoredRow extends KnownIssue {
  imported: RowFingerprint;
  now: RowFingerprint;
  /** Its body with its comments. */
  text: string;
}

interface Row {
  entry: IncomingIssue;
  marks: RowFingerprint;
  bodyLength: number;
  text: string;
}

/** Of issues with the same fingerprint only so many are compared with a row, or the time would grow with the square. */
const MAX_COMPARED = 50;

const digestOfComments = (comments: Issue['comments']) => digest(comments.map(({ body }) => body));

/** What the source does not say is marked as it would be stored. */
function rowOf(entry: IncomingIssue): Row {
  const {
    title,
    body = '',
    priority = 'normal',
    labels = [],
    status = 'open',
    comments = [],
    serial,
  } = entry;
  const digests = digestsOf({ title, body, priority, labels, status });
  return {
    entry,
    marks: { ...digests, serial, comments: digestOfComments(comments) },
    bodyLength: body.length,
    text: withComments({ title, body, comments }).body,
  };
}

function storedRowOf(issue: Issue, source: IssueSource | undefined): StoredRow {
  const { body: text } = withComments(issue);
  // Only a source changes comments, so the stored ones are those that it gave.
  const imported = { ...source?.seen, serial: source?.serial, comments: digestOfComments(issue.comments) };
  return { id: issue.id, source, imported, now: digestsOf({ ...issue, body: text }), text };
}

/** A repository that is renamed gives its issues new keys. Their numbers and their creation times stay. */
function recogniseRenamed(
  store: IssueStore,
  incoming: IncomingIssue[],
  found: Map<IncomingIssue, KnownIssue>,
): void {
  const nameOf = ({ origin, createdAt, title }: Partial<Issue>) =>
    JSON.stringify([origin?.host, origin?.number, createdAt, title]);
  const times = incoming.flatMap(({ origin, createdAt }) => (origin && createdAt) || []);
  const stored = new Map(
    (times.length > 0 ? store.madeAt(times) : []).map((issue) => [nameOf(issue), issue.id]),
  );
  for (const entry of incoming) {
    const id = entry.origin && stored.get(nameOf(entry));
    if (id) found.set(entry, { id, source: store.sources.of(id) });
  }
}

/** Finds the stored issue that each incoming one is, trying the most reliable match first. If unsure, it finds none. */
export async function recognise(store: IssueStore, incoming: IncomingIssue[], from: ImportedFile) {
  const found = new Map<IncomingIssue, KnownIssue>();
  await mapInBatches(incoming, (entry) => {
    // 0.1.0 knew an issue of GitLab's by its address.
    const [source] = [entry.key, entry.origin?.url].flatMap(
      (key) => (key && store.sources.withKey(key)) || [],
    );
    if (source) found.set(entry, { id: source.issueId, source });
  });
  recogniseRenamed(
    store,
    incoming.filter((entry) => !found.has(entry)),
    found,
  );
  const unknown = incoming.filter((entry) => !found.has(entry));
  if (unknown.length === 0) return found;

  const allHaveKeys = unknown.every(({ key }) => key);
  const taken = new Set([...found.values()].map(({ id }) => id));
  const ids = store.ids({ withoutKey: allHaveKeys }).filter((id) => !taken.has(id));
  if (ids.length === 0) return found;
  const read = (id: string) => (store.has(id) ? [storedRowOf(store.get(id), store.sources.of(id))] : []);
  const known = (await mapInBatches(ids, read)).flat();
  const rows = await mapInBatches(unknown, rowOf);

  async function pair(
    fields: (keyof RowFingerprint)[],
    among: StoredRow[],
    fits: (row: Row, stored: StoredRow) => boolean = () => true,
    side: 'imported' | 'now' = 'imported',
  ) {
    const nameOf = (marks: RowFingerprint) => fields.map((field) => marks[field] ?? '').join('/');
    const groups = new Map<string, StoredRow[]>();
    for (const stored of among.filter(({ id }) => !taken.has(id))) {
      const name = nameOf(stored[side]);
      (groups.get(name) ?? groups.set(name, []).get(name))?.push(stored);
    }
    await mapInBatches(groups.size > 0 ? rows : [], (row) => {
      const { entry, marks } = row;
      if (found.has(entry) || fields.some((field) => marks[field] === undefined)) return;
      const group = groups.get(nameOf(marks)) ?? [];
      // Two keys are two issues, however alike.
      const match = group
        .slice(-MAX_COMPARED)
        .findLast((one) => !(entry.key && one.source?.key) && fits(row, one));
      if (!match) return;
      group.splice(group.lastIndexOf(match), 1);
      taken.add(match.id);
      found.set(entry, match);
    });
  }

  const unkeyed = known.filter(({ source }) => source && !source.key);
  const ofThisFile = fromEarlierVersions(
    unkeyed.flatMap(({ source }) => source ?? []),
    rows,
    from,
  );
  const isEarlier = ({ source }: StoredRow) => source !== undefined && ofThisFile.has(source);
  const earlier = unkeyed.filter(isEarlier);
  const sameNamed = unkeyed.filter(({ source }) => source?.file && mayBeSameFile(source, from));
  const hasKey = ({ entry }: Row, { source }: StoredRow) => Boolean(entry.key ?? source?.key);
  const isAlike = (row: Row, one: StoredRow) => areAlike(row.text, one.text);
  const hasDistinctiveBody = ({ bodyLength }: Row) => bodyLength >= MIN_DISTINCTIVE_BODY;
  // With no body there is only the title, which another file's issue may share.
  const isMoreThanTitle = (row: Row, one: StoredRow) =>
    row.bodyLength > 0 || hasKey(row, one) || isEarlier(one) || !one.source;

  // Any sheet may have a row 1, so elsewhere a different text outweighs it.
  await pair(
    ['serial', 'title'],
    known,
    (row, one) =>
      hasKey(row, one) ||
      isEarlier(one) ||
      row.marks.body === one.imported.body ||
      !(row.text && one.text) ||
      isAlike(row, one),
  );
  // Rows with the same title and body are told apart by the rest.
  await pair(['title', 'body', 'comments', 'priority', 'labels', 'status'], known);
  await pair(['title', 'body', 'comments', 'labels'], earlier);
  await pair(['title', 'body', 'comments'], earlier);
  await pair(['title', 'body', 'priority', 'labels'], earlier);
  await pair(['title', 'body'], known, isMoreThanTitle);
  await pair(['title', 'body', 'priority', 'labels', 'status'], known, undefined, 'now');
  await pair(['title', 'body'], known, isMoreThanTitle, 'now');
  await pair(['serial', 'body'], unkeyed, ({ bodyLength }) => bodyLength > 0);
  await pair(['title'], [...new Set([...sameNamed, ...earlier])], isAlike);
  await pair(['title'], earlier);
  await pair(['body'], earlier, hasDistinctiveBody);
  await pair(['body'], sameNamed, hasDistinctiveBody);
  return found;
}
