import { z } from 'zod';
import type { IssueOrder, IssueQuery } from '../domain/issues/list';
import { containsAll, foldCase, foldForSearch } from '../domain/text-search';
import type { Database, SqlValue } from '../platform/sqlite';

interface Clause {
  sql: string;
  values: SqlValue[];
}

const MAX_WORDS = 12;
const ISSUE_NUMBER = /^#\d{1,10}$/;

const hasNumber = (word: string): Clause => ({
  sql: "json_extract(origin, '$.number') = ?",
  values: [Number(word.slice(1))],
});

/** `labels` are all that are in use. SQLite knows the letter case of ASCII only. */
const hasLabel = (label: string, labels: string[]): Clause => ({
  sql: 'EXISTS (SELECT 1 FROM json_each(labels) WHERE value IN (SELECT value FROM json_each(?)))',
  values: [JSON.stringify(labels.filter((one) => foldCase(one) === foldCase(label)))],
});

const allOf = (clauses: Clause[]): Clause => ({
  sql: clauses.map(({ sql }) => `(${sql})`).join(' AND ') || 'TRUE',
  values: clauses.flatMap(({ values }) => values),
});

/** What a search reads. Labels and comments are stored as JSON, whose keys and escapes are not the user's text. */
const SEARCHED = [
  'title',
  'body',
  "iif(labels = '[]', '', (SELECT group_concat(value, ' ') FROM json_each(labels)))",
  "iif(comments = '[]', '', (SELECT group_concat(json_extract(value, '$.body'), ' ') FROM json_each(comments)))",
];
const IS_NOT_ASCII = ['title', 'body', 'labels', 'comments']
  .map((column) => `length(${column}) < length(CAST(${column} AS BLOB))`)
  .join(' OR ');
const Texts = z.array(z.object({ id: z.string(), text: z.string() }));

const isLike = (word: string): Clause => ({
  sql: SEARCHED.map((text) => `${text} LIKE ? ESCAPE '\\'`).join(' OR '),
  values: SEARCHED.map(() => `%${foldForSearch(word).replace(/[\\%_]/g, '\\$&')}%`),
});

/** LIKE is fast, but knows only ASCII's letter case and no accents. Issues where it may miss are matched here. */
function hasWords(database: Database, words: string[], among: Clause): Clause {
  const like = allOf(words.map(isLike));
  const rows = database.all(
    `SELECT id, ${SEARCHED.join(" || ' ' || ")} AS text FROM issues
     WHERE ${among.sql} AND (${IS_NOT_ASCII}) AND NOT (${like.sql})`,
    ...among.values,
    ...like.values,
  );
  const matches = containsAll(words);
  const ids = Texts.parse(rows).flatMap(({ id, text }) => (matches(text) ? id : []));
  return {
    sql: `(${like.sql}) OR issues.id IN (SELECT value FROM json_each(?))`,
    values: [...like.values, JSON.stringify(ids)],
  };
}

const IS_MINE: Clause = {
  sql: `origin IS NULL OR EXISTS (SELECT 1 FROM json_each(assignees)
          WHERE value IN (SELECT json_extract(document, '$.login') FROM issue_feeds))`,
  values: [],
};

const IS_UNTRIED: Clause = {
  sql: 'issues.id NOT IN (SELECT issue_id FROM jobs UNION SELECT issue_id FROM orders)',
  values: [],
};

/** Every spelling in use, with how many issues have it. */
export const labelCounts = (database: Database) =>
  z
    .array(z.object({ label: z.string(), count: z.number() }))
    .parse(
      database.all('SELECT value AS label, count(*) AS count FROM issues, json_each(labels) GROUP BY value'),
    );

export function conditionOf(database: Database, { text, mine, labels, status, untried }: IssueQuery): Clause {
  const terms = text.split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
  const words = terms.filter((term) => !ISSUE_NUMBER.test(term));
  const inUse = labels.length > 0 ? labelCounts(database).map(({ label }) => label) : [];
  const clauses = [
    ...(status === 'all' ? [] : [{ sql: 'issues.status = ?', values: [status] }]),
    ...(mine ? [IS_MINE] : []),
    ...(untried ? [IS_UNTRIED] : []),
    ...labels.map((label) => hasLabel(label, inUse)),
    ...terms.filter((term) => ISSUE_NUMBER.test(term)).map(hasNumber),
  ];
  return allOf(words.length > 0 ? [...clauses, hasWords(database, words, allOf(clauses))] : clauses);
}

/** Each issue's newest job in one checkout. SQLite takes the other columns from the row that has the maximum. */
export const NEWEST_JOBS =
  'SELECT issue_id, id, status, stage, max(rowid) FROM jobs WHERE checkout = ? GROUP BY issue_id';

const URGENCY = "WHEN 'waiting' THEN 0 WHEN 'ready' THEN 0 WHEN 'running' THEN 1 WHEN 'queued' THEN 2";
const ORDERS: Record<IssueOrder, string[]> = {
  attention: [`CASE job.status ${URGENCY} ELSE 3 END`, "issues.status = 'closed'", 'priority'],
  // SQLite knows no language's alphabet, so the caller sorts titles.
  title: [],
  priority: ['priority'],
  job: [`CASE job.status ${URGENCY} ELSE 3 END`, 'job.status IS NULL', 'job.status'],
  created: [],
};

/** Ties go to the newest issue. */
export function orderOf({ order, reversed }: IssueQuery): string {
  const terms = [...ORDERS[order], '-created_at', '-issues.rowid'];
  return terms.map((term) => `${term} ${reversed ? 'DESC' : 'ASC'}`).join(', ');
}

/**
 * The sidebar's own query runs at every change, so it must not read every issue. Its page can hold only issues
 * that have a job, and the first of the others, which the index `issues_by_rank` lists in order.
 */
export function narrowedToPage(condition: Clause, { order, reversed, offset, limit }: IssueQuery): Clause {
  if (condition.sql !== 'TRUE' || order !== 'attention' || reversed || !limit) return condition;
  const first = `SELECT id FROM issues
    ORDER BY status <> 'closed' DESC, -priority DESC, created_at DESC, rowid DESC LIMIT ?`;
  return {
    sql: `issues.id IN (SELECT id FROM (${first}) UNION SELECT issue_id FROM jobs)`,
    values: [offset + limit],
  };
}
