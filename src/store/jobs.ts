import { z } from 'zod';
import { Stage } from '../domain/job/cursor';
import { type JobChanges, Job, JobStatus } from '../domain/job/job';
import { badInput } from '../domain/problem';
import type { Database, SqlValue } from '../platform/sqlite';
import { documents } from './columns';

const Documents = documents(Job);

const Summaries = z.array(
  z.object({
    id: z.string(),
    issueId: z.string(),
    title: z.string(),
    status: JobStatus,
    stage: Stage,
    revision: z.int(),
  }),
);
export type JobSummary = z.infer<typeof Summaries>[number];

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

  /** Changes a job's data, and leaves it where it is. */
  update(read: Job, changes: JobChanges): Job | undefined {
    return this.move(read, Object.assign({}, read, changes));
  }

  /** For the machine alone. Compare-and-swap: stores `next` only if the job still is as `read` found it. */
  move(read: Job, next: Job): Job | undefined {
    const job = Job.parse({ ...next, revision: read.revision + 1 });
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
  queued(checkout: string): JobSummary[] {
    return this.summarise("jobs.status = 'queued' AND checkout = ? ORDER BY priority, jobs.rowid", checkout);
  }

  /** Newest first. */
  withPullRequests(checkout: string): Job[] {
    return this.select(
      "WHERE checkout = ? AND json_extract(document, '$.delivery.pullRequest') IS NOT NULL ORDER BY rowid DESC",
      checkout,
    );
  }

  ofIssue(issueId: string): Job[] {
    return this.select('WHERE issue_id = ? ORDER BY rowid', issueId);
  }

  /** Oldest first. */
  summaries(checkout: string): JobSummary[] {
    return this.summarise('checkout = ? ORDER BY jobs.rowid', checkout);
  }

  remove(id: string): void {
    this.database.run('DELETE FROM jobs WHERE id = ?', id);
  }

  /** Reads no job's document. */
  private summarise(condition: string, ...values: SqlValue[]): JobSummary[] {
    const sql = `SELECT jobs.id, issue_id AS issueId, title, jobs.status, stage, revision
      FROM jobs JOIN issues ON issues.id = issue_id WHERE ${condition}`;
    return Summaries.parse(this.database.all(sql, ...values));
  }

  private select(condition: string, ...values: SqlValue[]): Job[] {
    return Documents.parse(this.database.all(`SELECT document FROM jobs ${condition}`, ...values));
  }
}
