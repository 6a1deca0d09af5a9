import { z } from 'zod';
import { Issue, Origin, Priority, type IssueDraft } from '../domain/issues/issue';
import { NewestJob, type IssueQuery } from '../domain/issues/list';
import { JobStatus } from '../domain/job/job';
import { badInput } from '../domain/problem';
import { compareText, foldCase } from '../domain/text-search';
import type { IssueRow } from '../protocol/job-view';
import type { Database } from '../platform/sqlite';
import { jsonColumn, newId, nullAsAbsent } from './columns';
import { IssueFeedStore } from './issue-feeds';
import { conditionOf, labelCounts, narrowedToPage, NEWEST_JOBS, orderOf } from './issue-query';
import { IssueSourceStore } from './issue-sources';

const Row = Issue.extend({
  priority: z.preprocess((rank) => Priority.options[Number(rank)], Priority),
  labels: jsonColumn(z.array(z.string())),
  comments: jsonColumn(Issue.shape.comments),
  assignees: jsonColumn(Issue.shape.assignees),
  origin: nullAsAbsent(jsonColumn(Origin)),
});

const SELECT = `SELECT id, title, body, priority, labels, status, created_at AS createdAt, comments, assignees, origin
  FROM issues`;

const Found = z.array(
  z.object({ id: z.string(), title: z.string(), job: nullAsAbsent(jsonColumn(NewestJob)) }),
);
const Count = z.tuple([z.object({ count: z.number() })]);

export class IssueStore {
  readonly sources: IssueSourceStore;
  readonly feeds: IssueFeedStore;

  constructor(private readonly database: Database) {
    this.sources = new IssueSourceStore(database);
    this.feeds = new IssueFeedStore(database);
  }

  add(draft: IssueDraft & Partial<Issue>): Issue {
    const { status = 'open', createdAt = Date.now() } = draft;
    const issue = Issue.parse({ ...draft, id: newId(), status, createdAt });
    this.save(issue);
    return issue;
  }

  save(issue: Issue): void {
    this.database.run(
      `INSERT INTO issues (id, title, body, priority, labels, status, created_at, comments, assignees, origin)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET title = excluded.title, body = excluded.body, priority = excluded.priority,
         labels = excluded.labels, status = excluded.status, comments = excluded.comments,
         assignees = excluded.assignees, origin = excluded.origin`,
      issue.id,
      issue.title,
      issue.body,
      Priority.options.indexOf(issue.priority),
      JSON.stringify(issue.labels),
      issue.status,
      issue.createdAt,
      JSON.stringify(issue.comments),
      JSON.stringify(issue.assignees),
      issue.origin ? JSON.stringify(issue.origin) : null,
    );
  }

  get(id: string): Issue {
    const [row] = this.database.all(`${SELECT} WHERE id = ?`, id);
    if (!row) throw badInput(`There is no issue ${id} in this repository. It may have been deleted.`);
    return Row.parse(row);
  }

  has(id: string): boolean {
    return this.database.all('SELECT 1 FROM issues WHERE id = ?', id).length > 0;
  }

  /** Open ones first, then by priority, then newest first. */
  list(): Issue[] {
    return z
      .array(Row)
      .parse(
        this.database.all(`${SELECT} ORDER BY status = 'closed', priority, created_at DESC, rowid DESC`),
      );
  }

  /** Newest first. */
  ids({ withoutKey = false } = {}): string[] {
    const unkeyed = 'WHERE id NOT IN (SELECT issue_id FROM issue_sources WHERE key IS NOT NULL)';
    const rows = this.database.all(`SELECT id FROM issues ${withoutKey ? unkeyed : ''} ORDER BY rowid DESC`);
    return z
      .array(z.object({ id: z.string() }))
      .parse(rows)
      .map(({ id }) => id);
  }

  /** Those from a forge that were made at one of these times. */
  madeAt(times: number[]): Issue[] {
    const sql = `${SELECT} WHERE created_at IN (SELECT value FROM json_each(?)) AND origin IS NOT NULL`;
    return z.array(Row).parse(this.database.all(sql, JSON.stringify(times)));
  }

  withText({ title, body }: Pick<Issue, 'title' | 'body'>): Issue | undefined {
    return z.array(Row).parse(this.database.all(`${SELECT} WHERE title = ? AND body = ?`, title, body))[0];
  }

  /** Sorts without the issues' texts, and reads only those of the page. */
  find(checkout: string, query: IssueQuery): IssueRow[] {
    const { sql, values } = narrowedToPage(conditionOf(this.database, query), query);
    const { order, reversed, offset, limit } = query;
    const byTitle = order === 'title';
    const rows = this.database.all(
      `SELECT issues.id, title,
         iif(job.id IS NULL, NULL, json_object('id', job.id, 'status', job.status, 'stage', job.stage)) AS job
       FROM issues LEFT JOIN (${NEWEST_JOBS}) AS job ON job.issue_id = issues.id
       WHERE ${sql} ORDER BY ${orderOf(query)} LIMIT ? OFFSET ?`,
      ...[checkout, ...values, ...(byTitle ? [-1, 0] : [limit ?? -1, offset])],
    );
    const found = Found.parse(rows);
    const page = byTitle
      ? found
          .sort((a, b) => compareText(a.title, b.title) * (reversed ? -1 : 1))
          .slice(offset, limit && offset + limit)
      : found;
    return page.map(({ id, job }) => ({ issue: this.get(id), job }));
  }

  count(query: IssueQuery): number {
    const { sql, values } = conditionOf(this.database, query);
    return Count.parse(this.database.all(`SELECT count(*) AS count FROM issues WHERE ${sql}`, ...values))[0]
      .count;
  }

  /** How many have a job that needs the user. */
  countWaiting(checkout: string): number {
    const sql = `SELECT count(*) AS count FROM (${NEWEST_JOBS}) WHERE status IN ('waiting', 'ready')`;
    return Count.parse(this.database.all(sql, checkout))[0].count;
  }

  isEmpty(): boolean {
    return this.database.all('SELECT 1 FROM issues LIMIT 1').length === 0;
  }

  /** Each status that some issue's newest job has. */
  newestJobStatuses(checkout: string): JobStatus[] {
    return z
      .array(z.object({ status: JobStatus }))
      .parse(this.database.all(`SELECT DISTINCT status FROM (${NEWEST_JOBS})`, checkout))
      .map(({ status }) => status);
  }

  /** When the oldest open issue was made whose key starts so. */
  oldestFrom(key: string): number {
    const sql = `SELECT min(created_at) AS time FROM issues JOIN issue_sources ON issue_id = id
      WHERE status = 'open' AND instr(key, ?) = 1`;
    return (
      z.tuple([z.object({ time: z.number().nullable() })]).parse(this.database.all(sql, key))[0].time ??
      Infinity
    );
  }

  /** The most used first. Spellings that differ only in letter case are one label. */
  labels(): string[] {
    const merged = new Map<string, { label: string; count: number }>();
    for (const { label, count } of labelCounts(this.database).sort((a, b) => b.count - a.count)) {
      const same = merged.get(foldCase(label));
      merged.set(foldCase(label), { label: same?.label ?? label, count: (same?.count ?? 0) + count });
    }
    return [...merged.values()]
      .sort((a, b) => b.count - a.count || compareText(a.label, b.label))
      .map(({ label }) => label);
  }

  remove(id: string): void {
    this.database.run('DELETE FROM issues WHERE id = ?', id);
  }
}
