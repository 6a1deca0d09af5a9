import { z } from 'zod';
import { Call } from '../domain/attempt';
import { Message } from '../domain/conversation';
import { Usage, type ModelName } from '../domain/model';
import type { Database } from '../platform/sqlite';
import { jsonColumn, nullAsAbsent } from './columns';

const Row = Call.extend({
  messages: jsonColumn(z.array(Message)),
  usage: jsonColumn(Usage),
  edit: nullAsAbsent(Call.shape.edit),
});
const Spend = z.tuple([z.object({ total: z.number(), mean: z.number() })]);

export class CallStore {
  constructor(private readonly database: Database) {}

  /** Stored before it is sent, with the cost of its prompt, so a call that is cut off still counts. */
  begin(attemptId: string, model: ModelName, messages: Message[], estimate: Usage): number {
    return this.database.run(
      `INSERT INTO calls (attempt_id, model, input_tokens, output_tokens, dollars, milliseconds, messages, reply)
       VALUES (?, ?, ?, ?, ?, 0, ?, '')`,
      attemptId,
      model,
      estimate.inputTokens,
      estimate.outputTokens,
      estimate.dollars,
      JSON.stringify(messages),
    ).id;
  }

  end(id: number, { reply, usage, milliseconds }: Pick<Call, 'reply' | 'usage' | 'milliseconds'>): void {
    this.database.run(
      'UPDATE calls SET reply = ?, input_tokens = ?, output_tokens = ?, dollars = ?, milliseconds = ? WHERE id = ?',
      reply,
      usage.inputTokens,
      usage.outputTokens,
      usage.dollars,
      Math.round(milliseconds),
      id,
    );
  }

  markLast(attemptId: string, edit: NonNullable<Call['edit']>): void {
    this.database.run(
      'UPDATE calls SET edit = ? WHERE id = (SELECT max(id) FROM calls WHERE attempt_id = ?)',
      edit,
      attemptId,
    );
  }

  list(attemptId: string): Call[] {
    const rows = this.database.all(
      `SELECT id, model, messages, reply, milliseconds, edit,
         json_object('inputTokens', input_tokens, 'outputTokens', output_tokens, 'dollars', dollars) AS usage
       FROM calls WHERE attempt_id = ? ORDER BY id`,
      attemptId,
    );
    return z.array(Row).parse(rows);
  }

  /** The dollars that a job has spent, and the mean cost of its calls to `model`. */
  spend(jobId: string, model: ModelName): { total: number; mean: number } {
    const rows = this.database.all(
      `SELECT total(dollars) AS total, coalesce(avg(dollars) FILTER (WHERE model = ?), 0) AS mean
       FROM calls JOIN attempts ON attempts.id = attempt_id WHERE job_id = ?`,
      model,
      jobId,
    );
    return Spend.parse(rows)[0];
  }
}
