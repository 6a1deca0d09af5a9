import { z } from 'zod';
import type { Database } from '../platform/sqlite';

const Activity = z.array(z.object({ jobId: z.string(), activeAt: z.number() }));

/** Of a job's attempts only the last is read, since each contains a copy of its work. */
const ACTIVE_AT = `(SELECT coalesce(ended_at, started_at) FROM attempts WHERE job_id = jobs.id
  ORDER BY rowid DESC LIMIT 1)`;
const DONE_BEFORE = `SELECT id FROM jobs WHERE status = 'done' AND ${ACTIVE_AT} < ?`;

/** Jobs by their age, for cleaning up. */
export class HistoryStore {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  lastActivity(checkout: string): z.infer<typeof Activity> {
    const sql = `SELECT id AS jobId, ${ACTIVE_AT} AS activeAt FROM jobs
      WHERE checkout = ? AND activeAt IS NOT NULL ORDER BY activeAt DESC`;
    return Activity.parse(this.database.all(sql, checkout));
  }

  /** Drops the prompts, replies and test output of jobs that were done before `time`. Their cost stays. */
  forgetLogs(time: number): void {
    this.database.transaction(() => {
      this.database.run(`DELETE FROM runs WHERE job_id IN (${DONE_BEFORE})`, time);
      this.database.run(
        `UPDATE calls SET messages = '[]', reply = '', uses = '[]', reasoning = NULL, state = NULL
         WHERE attempt_id IN (SELECT id FROM attempts WHERE job_id IN (${DONE_BEFORE}))
           AND (messages <> '[]' OR reply <> '' OR uses <> '[]')`,
        time,
      );
    });
  }
}
