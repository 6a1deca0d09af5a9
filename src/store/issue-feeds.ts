import { z } from 'zod';
import type { Database } from '../platform/sqlite';
import { documents } from './columns';

const Feed = z.object({
  /** The user's account, once they have signed in. */
  login: z.string().optional(),
  /** By the forge's clock: the stored copies contain every change before this. */
  since: z.string(),
  /** When the whole list was last read for issues that are gone. */
  prunedAt: z.number().optional(),
});
export type Feed = z.infer<typeof Feed>;

const Documents = documents(Feed);

/** The repositories whose issues the user has asked to see. */
export class IssueFeedStore {
  constructor(private readonly database: Database) {}

  find(repository: string): Feed | undefined {
    const rows = this.database.all('SELECT document FROM issue_feeds WHERE repository = ?', repository);
    return Documents.parse(rows)[0];
  }

  hasAccount(): boolean {
    return (
      this.database.all("SELECT 1 FROM issue_feeds WHERE json_extract(document, '$.login') <> ''").length > 0
    );
  }

  save(repository: string, feed: Feed): void {
    const sql = 'INSERT OR REPLACE INTO issue_feeds (repository, document) VALUES (?, ?)';
    this.database.run(sql, repository, JSON.stringify(feed));
  }

  remove(repository: string): void {
    this.database.run('DELETE FROM issue_feeds WHERE repository = ?', repository);
  }
}
