import type { IncomingIssue } from '../../domain/incoming-issue';
import { withComments } from '../../domain/issue';
import { mapInTurns } from '../../platform/turns';
import type { IssueSource } from '../../store/issue-sources';
import type { IssueStore } from '../../store/issues';
import { digest } from './edits';

export interface Known {
  id: string;
  source?: IssueSource;
}

/** What an issue without a key is recognised by; texts as digests. */
interface Marks {
  title?: string;
  body?: string;
  serial?: string;
}

/** A shorter body, such as "See the log", may be that of many issues. */
const TELLING_BODY = 30;

const marksOf = ({ title, body = '', serial }: IncomingIssue): Marks => ({
  title: digest(title),
  body: digest(body),
  serial,
});
const asImported = ({ source }: Known): Marks => ({ ...source?.seen, serial: source?.serial });

function groupBy<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    (groups.get(name) ?? groups.set(name, []).get(name))?.push(item);
  }
  return groups;
}

/** Finds the stored issue that each incoming one is, trying the surest signs first. In doubt it finds none. */
export async function recognise(store: IssueStore, incoming: IncomingIssue[], file?: string) {
  const found = new Map<IncomingIssue, Known>();
  await mapInTurns(incoming, (entry) => {
    const source = entry.key === undefined ? undefined : store.sources.withKey(entry.key);
    if (source) found.set(entry, { id: source.issueId, source });
  });
  const unknown = incoming.filter((entry) => !found.has(entry));
  if (unknown.length === 0) return found;

  const sources = new Map(store.sources.list().map((one) => [one.issueId, one]));
  const allHaveKeys = unknown.every(({ key }) => key);
  const known = store
    .ids()
    .map((id): Known => ({ id, source: sources.get(id) }))
    .filter(({ source }) => !(allHaveKeys && source?.key));
  if (known.length === 0) return found;
  const rest = await mapInTurns(unknown, (entry) => ({ entry, marks: marksOf(entry) }));
  const taken = new Set([...found.values()].map(({ id }) => id));

  function pair(fields: (keyof Marks)[], among: Known[], read = asImported, shortestBody = 0) {
    const nameOf = (marks: Marks) => fields.map((field) => marks[field] ?? '').join('/');
    const free = among.filter(({ id }) => !taken.has(id));
    const groups = groupBy(free.reverse(), (one) => nameOf(read(one)));
    for (const { entry, marks } of rest) {
      if (found.has(entry) || (entry.body ?? '').length < shortestBody) continue;
      if (fields.some((field) => marks[field] === undefined)) continue;
      const group = groups.get(nameOf(marks));
      // Two keys are two issues, however alike.
      const at = group?.findLastIndex(({ source }) => !(entry.key && source?.key)) ?? -1;
      const [match] = at < 0 ? [] : (group?.splice(at, 1) ?? []);
      if (!match) continue;
      taken.add(match.id);
      found.set(entry, match);
    }
  }

  const unkeyed = known.filter(({ source }) => source && !source.key);
  pair(['serial', 'title'], known);
  pair(['title', 'body'], known);
  if (found.size === incoming.length) return found;
  const left = known.filter(({ id }) => !taken.has(id));
  const asTheyAre = new Map(
    await mapInTurns(
      left,
      ({ id }) => [id, store.has(id) ? marksOf(withComments(store.get(id))) : {}] as const,
    ),
  );
  pair(['title', 'body'], left, ({ id }) => asTheyAre.get(id) ?? {});
  pair(['serial', 'body'], unkeyed, asImported, 1);
  // One sign alone counts only for a later version of the same file: it has the same name, or shares an issue.
  const files = new Set([file, ...[...found.values()].map(({ source }) => source?.file)]);
  const earlier = unkeyed.filter(({ source }) => source?.file && files.has(source.file));
  pair(['title'], earlier);
  pair(['body'], earlier, asImported, TELLING_BODY);
  return found;
}
