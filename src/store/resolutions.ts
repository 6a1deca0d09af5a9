import { z } from 'zod';
import { Example } from '../domain/memory';
import type { Database } from '../platform/sqlite';
import { documents } from './columns';

/** What the user kept of a finished job. The patch is empty if they kept nothing. */
export const Resolution = Example.extend({ about: z.string() });
export type Resolution = z.infer<typeof Resolution>;

const Documents = documents(Resolution);
const Ids = z.array(z.object({ id: z.string() }).transform((row) => row.id));

/** A resolution outlives its job and the job's commits, and goes with its issue. */
export class ResolutionStore {
  constructor(private readonly database: Database) {}

  /** The finished jobs that have changed since their resolution was stored, or have none. */
  outdated(checkout: string): string[] {
    const sql = `SELECT id FROM jobs LEFT JOIN resolutions ON job_id = id
      WHERE status = 'done' AND checkout = ? AND resolutions.revision IS NOT jobs.revision`;
    return Ids.parse(this.database.all(sql, checkout));
  }

  /** Returns the one that it replaces. Nothing is stored if the job is gone. */
  save(job: { id: string; revision: number }, resolution: Resolution): Resolution | undefined {
    return this.database.transaction(() => {
      const [earlier] = Documents.parse(
        this.database.all('SELECT document FROM resolutions WHERE job_id = ?', job.id),
      );
      this.database.run(
        `INSERT OR REPLACE INTO resolutions (job_id, issue_id, revision, document)
         SELECT id, issue_id, ?, ? FROM jobs WHERE id = ?`,
        job.revision,
        JSON.stringify(resolution),
        job.id,
      );
      return earlier;
    });
  }

  /** The newest of other issues. One whose job has been taken up again does not count meanwhile. */
  latest(exceptIssueId: string, most: number): Resolution[] {
    const sql = `SELECT resolutions.document FROM resolutions LEFT JOIN jobs ON id = job_id
      WHERE resolutions.issue_id != ? AND coalesce(status, 'done') = 'done' ORDER BY resolutions.rowid DESC LIMIT ?`;
    return Documents.parse(this.database.all(sql, exceptIssueId, most)).filter(({ patch }) => patch);
  }
}
