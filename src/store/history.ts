import { z } from 'zod';
import type { Database } from '../platform/sqlite';

const Activity = z.array(z.object({ jobId: z.string(), activeAt: z.number() }));

const ACTIVE_AT = 'max(coalesce(ended_at, started_at))';
const DONE_BEFORE = `SELECT job_id FROM attempts JOIN jobs ON jobs.id = job_id
  WHERE status = 'done' GROUP BY job_id HAVING ${ACTIVE_AT} < ?`;

/** Jobs by their age, for cleaning up. */
export class HistoryStore {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  lastActivity(checkout: string): z.infer<typeof Activity> {
    const sql = `SELECT job_id AS jobId, ${ACTIVE_AT} AS activeAt FROM attempts JOIN jobs ON jobs.id = job_id
      WHERE checkout = ? GROUP BY job_id ORDER BY activeAt DESC`;
    return Activity.parse(this.database.all(sql, checkout));
  }

  /** Drops the prompts, replies and test output of jobs that were done before `time`. Their cost stays. */
  forgetLogs(time: number): void {
    this.database.transaction(() => {
      this.database.run(`DELETE FROM runs WHERE job_id IN (${DONE_BEFORE})`, time);
      this.database.run(
        `UPDATE calls SET messages = '[]', reply = ''
         WHERE attempt_id IN (SELECT id FROM attempts WHERE job_id IN (${DONE_BEFORE})) AND messages <> '[]'`,
        time,
      );
    });
  }
}
