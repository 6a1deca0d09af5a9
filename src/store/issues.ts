import { z } from 'zod';
import { Issue, Origin, Priority, type IssueDraft } from '../domain/issue';
import { badInput } from '../domain/problem';
import type { Database } from '../platform/sqlite';
import { jsonColumn, newId, nullAsAbsent } from './columns';

const Row = Issue.extend({
  priority: z.preprocess((rank) => Priority.options[Number(rank)], Priority),
  labels: jsonColumn(z.array(z.string())),
  comments: jsonColumn(Issue.shape.comments),
  assignees: jsonColumn(Issue.shape.assignees),
  origin: nullAsAbsent(jsonColumn(Origin)),
});

const SELECT = `SELECT id, title, body, priority, labels, status, created_at AS createdAt, comments, assignees, origin
  FROM issues`;

export class IssueStore {
  constructor(private readonly database: Database) {}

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

  /** Open ones first, then by priority, then newest first. */
  list(): Issue[] {
    return z
      .array(Row)
      .parse(this.database.all(`${SELECT} ORDER BY status = 'closed', priority, rowid DESC`));
  }

  remove(id: string): void {
    this.database.run('DELETE FROM issues WHERE id = ?', id);
  }
}
