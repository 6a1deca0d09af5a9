import { z } from 'zod';
import { Job, JobStatus } from '../domain/job/job';
import { Schedule } from '../domain/schedule';
import type { Database } from '../platform/sqlite';
import { documents, nullAsAbsent } from './columns';

const Documents = documents(Schedule);
const Jobs = documents(Job);
const Total = z.tuple([z.object({ total: z.number() })]);

/** One job that a run has decided on. It is open until that job has ended or reached delivery. */
const ScheduledJob = z.object({
  id: z.number(),
  scheduleId: z.string(),
  issueId: z.string(),
  /** While open, the job's cap; then what it spent. */
  dollars: z.number(),
  placedAt: z.number(),
  jobId: nullAsAbsent(z.string()),
  /** Absent until the job exists, and once it is discarded. */
  status: nullAsAbsent(JobStatus),
});
export type ScheduledJob = z.infer<typeof ScheduledJob>;

export class ScheduleStore {
  constructor(private readonly database: Database) {}

  list(checkout: string): Schedule[] {
    return Documents.parse(
      this.database.all('SELECT document FROM schedules WHERE checkout = ? ORDER BY rowid', checkout),
    );
  }

  find(id: string): Schedule | undefined {
    return Documents.parse(this.database.all('SELECT document FROM schedules WHERE id = ?', id))[0];
  }

  save(checkout: string, schedule: Schedule): void {
    const sql = `INSERT INTO schedules (id, checkout, document) VALUES (?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET document = excluded.document`;
    this.database.run(sql, schedule.id, checkout, JSON.stringify(schedule));
  }

  remove(id: string): void {
    this.database.run('DELETE FROM schedules WHERE id = ?', id);
  }

  add(job: Omit<ScheduledJob, 'id'>, day: string): ScheduledJob {
    const sql = 'INSERT INTO orders (schedule_id, issue_id, dollars, placed_at, day) VALUES (?, ?, ?, ?, ?)';
    const { scheduleId, issueId, dollars, placedAt } = job;
    return { ...job, id: this.database.run(sql, scheduleId, issueId, dollars, placedAt, day).id };
  }

  /** False if it has a job already, or is gone. */
  assignJob(id: number, jobId: string): boolean {
    return (
      this.database.run('UPDATE orders SET job_id = ? WHERE id = ? AND job_id IS NULL', jobId, id).changes > 0
    );
  }

  /** False if it has a job by now, or is gone. */
  cancel(id: number): boolean {
    return this.database.run('DELETE FROM orders WHERE id = ? AND job_id IS NULL', id).changes > 0;
  }

  /** Frees what its job did not spend. Of a discarded job that is not known, so its whole cap counts. */
  close(id: number): void {
    this.database.run(
      `UPDATE orders SET is_open = FALSE, dollars = coalesce((
         SELECT (SELECT total(calls.dollars) FROM calls JOIN attempts ON attempts.id = attempt_id
                 WHERE attempts.job_id = jobs.id)
         FROM jobs WHERE jobs.id = orders.job_id), dollars)
       WHERE id = ?`,
      id,
    );
  }

  unfinished(checkout: string): ScheduledJob[] {
    const rows = this.database.all(
      `SELECT orders.id, schedule_id AS scheduleId, orders.issue_id AS issueId, dollars, placed_at AS placedAt,
         job_id AS jobId, jobs.status
       FROM orders JOIN schedules ON schedules.id = schedule_id LEFT JOIN jobs ON jobs.id = job_id
       WHERE is_open AND schedules.checkout = ? ORDER BY orders.id`,
      checkout,
    );
    return z.array(ScheduledJob).parse(rows);
  }

  /** Those of the last run that started any, as they are now. */
  lastJobs(scheduleId: string): Job[] {
    const sql = `SELECT document FROM orders JOIN jobs ON jobs.id = job_id WHERE schedule_id = ?
      AND placed_at = (SELECT max(placed_at) FROM orders WHERE schedule_id = ? AND job_id IS NOT NULL)
      ORDER BY orders.id`;
    return Jobs.parse(this.database.all(sql, scheduleId, scheduleId));
  }

  /** What the day's jobs have spent, or still may. */
  committed(scheduleId: string, day: string): number {
    const sql = 'SELECT total(dollars) AS total FROM orders WHERE schedule_id = ? AND day = ?';
    return Total.parse(this.database.all(sql, scheduleId, day))[0].total;
  }
}
