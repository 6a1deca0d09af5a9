import type { IssueOrder, IssueQuery } from '../domain/issues/list';
import type { SqlValue } from '../platform/sqlite';

interface Clause {
  sql: string;
  values: SqlValue[];
}

const SEARCHED = ['title', 'labels', 'body', 'comments'];
const MAX_WORDS = 12;

/** LIKE ignores the case of ASCII letters only, so other words are also searched for in their usual spellings. */
function contains(word: string): Clause {
  const [lower, upper] = [word.toLowerCase(), word.toUpperCase()];
  const spellings = [word, lower, upper, upper.charAt(0) + lower.slice(1)].map((spelling) =>
    spelling.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[\\%_]/g, '\\$&'),
  );
  const patterns = [...new Set(spellings)].map((spelling) => `%${spelling}%`);
  return {
    sql: patterns.flatMap(() => SEARCHED.map((column) => `${column} LIKE ? ESCAPE '\\'`)).join(' OR '),
    values: patterns.flatMap((pattern) => SEARCHED.map(() => pattern)),
  };
}

const matches = (word: string): Clause =>
  /^#\d{1,10}$/.test(word)
    ? { sql: "json_extract(origin, '$.number') = ?", values: [Number(word.slice(1))] }
    : contains(word);

const hasLabel = (label: string): Clause => ({
  sql: 'EXISTS (SELECT 1 FROM json_each(labels) WHERE value = ? COLLATE NOCASE)',
  values: [label],
});

const IS_MINE: Clause = {
  sql: `origin IS NULL OR EXISTS (SELECT 1 FROM json_each(assignees)
          WHERE value IN (SELECT json_extract(document, '$.login') FROM issue_feeds))`,
  values: [],
};

const IS_UNTRIED: Clause = {
  sql: 'issues.id NOT IN (SELECT issue_id FROM jobs UNION SELECT issue_id FROM orders)',
  values: [],
};

export function conditionOf({ text, mine, labels, status, untried }: IssueQuery): Clause {
  const clauses = [
    ...(status === 'all' ? [] : [{ sql: 'issues.status = ?', values: [status] }]),
    ...(mine ? [IS_MINE] : []),
    ...(untried ? [IS_UNTRIED] : []),
    ...labels.map(hasLabel),
    ...text.split(/\s+/).filter(Boolean).slice(0, MAX_WORDS).map(matches),
  ];
  return {
    sql: clauses.map(({ sql }) => `(${sql})`).join(' AND ') || 'TRUE',
    values: clauses.flatMap(({ values }) => values),
  };
}

/** Each issue's newest job in one checkout. SQLite takes the other columns from the row that has the maximum. */
export const NEWEST_JOBS =
  'SELECT issue_id, id, status, stage, max(rowid) FROM jobs WHERE checkout = ? GROUP BY issue_id';

const URGENCY = "WHEN 'waiting' THEN 0 WHEN 'ready' THEN 0 WHEN 'running' THEN 1 WHEN 'queued' THEN 2";
const ORDERS: Record<IssueOrder, string[]> = {
  attention: [`CASE job.status ${URGENCY} ELSE 3 END`, "issues.status = 'closed'", 'priority'],
  title: ['title COLLATE NOCASE'],
  priority: ['priority'],
  job: [`CASE job.status ${URGENCY} ELSE 3 END`, 'job.status IS NULL', 'job.status'],
  created: [],
};

/** Ties go to the newest issue. */
export function orderOf({ order, reversed }: IssueQuery): string {
  const terms = [...ORDERS[order], '-created_at', '-issues.rowid'];
  return terms.map((term) => `${term} ${reversed ? 'DESC' : 'ASC'}`).join(', ');
}
