import { z } from 'zod';
import { Stage } from '../domain/cursor';
import { Job, JobStatus } from '../domain/job';
import { badInput } from '../domain/problem';
import type { Database, SqlValue } from '../platform/sqlite';
import { jsonColumn } from './columns';

const Documents = z.array(z.object({ document: jsonColumn(Job) }).transform((row) => row.document));

const Summary = z.object({ id: z.string(), issueId: z.string(), status: JobStatus, stage: Stage });
export type JobSummary = z.infer<typeof Summary>;

export class JobStore {
  constructor(private readonly database: Database) {}

  add(job: Job): void {
    this.database.run(
      'INSERT INTO jobs (id, issue_id, checkout, status, stage, revision, document) VALUES (?, ?, ?, ?, ?, ?, ?)',
      job.id,
      job.issueId,
      job.checkout,
      job.status,
      job.cursor.stage,
      job.revision,
      JSON.stringify(job),
    );
  }

  find(id: string): Job | undefined {
    return this.select('WHERE id = ?', id)[0];
  }

  get(id: string): Job {
    const job = this.find(id);
    if (!job) throw badInput(`There is no job ${id} in this repository. It may have been discarded.`);
    return job;
  }

  /** Compare-and-swap: stores the changes only if the job still is as `read` found it. */
  update(read: Job, changes: Partial<Job>): Job | undefined {
    const job = Job.parse({ ...read, ...changes, revision: read.revision + 1 });
    return this.database.transaction(() => {
      const written = this.database.run(
        'UPDATE jobs SET status = ?, stage = ?, revision = ?, document = ? WHERE id = ? AND revision = ?',
        job.status,
        job.cursor.stage,
        job.revision,
        JSON.stringify(job),
        job.id,
        read.revision,
      );
      if (written.changes === 0) return undefined;
      if (job.status !== 'running') this.database.run('DELETE FROM leases WHERE job_id = ?', job.id);
      return job;
    });
  }

  /** The queue: by the issue's priority, then oldest first. */
  queued(checkout: string): Job[] {
    return this.select(
      `WHERE status = 'queued' AND checkout = ?
       ORDER BY (SELECT priority FROM issues WHERE issues.id = issue_id), rowid`,
      checkout,
    );
  }

  ofIssue(issueId: string): Job[] {
    return this.select('WHERE issue_id = ? ORDER BY rowid', issueId);
  }

  /** Oldest first, without reading their documents. */
  summaries(checkout: string): JobSummary[] {
    const sql = 'SELECT id, issue_id AS issueId, status, stage FROM jobs WHERE checkout = ? ORDER BY rowid';
    return z.array(Summary).parse(this.database.all(sql, checkout));
  }

  remove(id: string): void {
    this.database.run('DELETE FROM jobs WHERE id = ?', id);
  }

  private select(condition: string, ...values: SqlValue[]): Job[] {
    return Documents.parse(this.database.all(`SELECT document FROM jobs ${condition}`, ...values));
  }
}
