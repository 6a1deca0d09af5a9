import { z } from 'zod';
import type { Database } from '../platform/sqlite';
import { jsonColumn, nullAsAbsent } from './columns';

const Document = z.object({
  /** The name of the file that it was last imported from. */
  file: z.string().optional(),
  /** Where that file lay; relative if it was in the checkout. */
  location: z.string().optional(),
  serial: z.string().optional(),
  /** A digest of each field as the source last gave it, to tell the source's edits from the user's. */
  seen: z.record(z.string(), z.string()),
});

const Row = z
  .object({ issueId: z.string(), key: nullAsAbsent(z.string()), document: jsonColumn(Document) })
  .transform(({ document, ...row }) => ({ ...row, ...document }));
export type IssueSource = z.infer<typeof Row>;

const SELECT = 'SELECT issue_id AS issueId, key, document FROM issue_sources';

/** Where the issues that were not written here came from. */
export class IssueSourceStore {
  constructor(private readonly database: Database) {}

  save({ issueId, key, ...document }: IssueSource): void {
    const sql = 'INSERT OR REPLACE INTO issue_sources (issue_id, key, document) VALUES (?, ?, ?)';
    this.database.run(sql, issueId, key ?? null, JSON.stringify(document));
  }

  withKey(key: string): IssueSource | undefined {
    return z.array(Row).parse(this.database.all(`${SELECT} WHERE key = ?`, key))[0];
  }

  of(issueId: string): IssueSource | undefined {
    return z.array(Row).parse(this.database.all(`${SELECT} WHERE issue_id = ?`, issueId))[0];
  }

  list(): IssueSource[] {
    return z.array(Row).parse(this.database.all(SELECT));
  }
}
