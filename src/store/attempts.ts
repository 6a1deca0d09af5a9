import { z } from 'zod';
import { Attempt } from '../domain/job/attempt';
import { Cursor } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import { Work } from '../domain/job/work';
import { ModelName, Usage } from '../domain/model';
import { Outcome } from '../domain/job/outcome';
import type { Database } from '../platform/sqlite';
import { jsonColumn, newId, nullAsAbsent } from './columns';

const Row = Attempt.extend({
  cursor: jsonColumn(Cursor),
  model: nullAsAbsent(ModelName),
  endedAt: nullAsAbsent(z.number()),
  outcome: jsonColumn(Outcome.optional()),
  move: nullAsAbsent(z.string()),
  notices: jsonColumn(z.array(z.string())),
  usage: jsonColumn(Usage),
});

const Start = z.object({ base: z.string(), cursor: jsonColumn(Cursor), work: jsonColumn(Work) });

export class AttemptStore {
  constructor(private readonly database: Database) {}

  /** Stores what the attempt starts from, so that it can be run again. Returns its id. */
  begin(job: Job): string {
    const id = newId(8);
    const sql = 'INSERT INTO attempts (id, job_id, base, cursor, work, started_at) VALUES (?, ?, ?, ?, ?, ?)';
    this.database.run(
      sql,
      id,
      job.id,
      job.base.commit,
      JSON.stringify(job.cursor),
      JSON.stringify(job.work),
      Date.now(),
    );
    return id;
  }

  addNotice(id: string, notice: string): void {
    this.database.run(
      `UPDATE attempts SET notices = json_insert(notices, '$[#]', ?)
       WHERE id = ? AND NOT EXISTS (SELECT 1 FROM json_each(notices) WHERE value = ?)`,
      notice,
      id,
      notice,
    );
  }

  end(id: string, outcome: Outcome, move: string): void {
    const sql = 'UPDATE attempts SET ended_at = ?, outcome = ?, move = ? WHERE id = ?';
    this.database.run(sql, Date.now(), JSON.stringify(outcome), move, id);
  }

  /** Closes the job's running attempt with no outcome. */
  cutOff(jobId: string, at = Date.now()): void {
    const sql = 'UPDATE attempts SET ended_at = max(started_at, ?) WHERE job_id = ? AND ended_at IS NULL';
    this.database.run(sql, at, jobId);
  }

  startOf(jobId: string, id: string): z.infer<typeof Start> | undefined {
    const [row] = this.database.all(
      'SELECT base, cursor, work FROM attempts WHERE id = ? AND job_id = ?',
      id,
      jobId,
    );
    return row === undefined ? undefined : Start.parse(row);
  }

  /** Oldest first. */
  list(jobId: string): Attempt[] {
    const rows = this.database.all(
      `SELECT attempts.id, cursor, max(model) AS model, started_at AS startedAt, ended_at AS endedAt, outcome, move, notices,
         tool_events AS toolEvents,
         json_object('inputTokens', total(input_tokens), 'cachedTokens', total(cached_tokens),
           'outputTokens', total(output_tokens), 'dollars', total(dollars)) AS usage
       FROM attempts LEFT JOIN calls ON attempt_id = attempts.id
       WHERE job_id = ? GROUP BY attempts.id ORDER BY attempts.rowid`,
      jobId,
    );
    return z.array(Row).parse(rows);
  }
}
