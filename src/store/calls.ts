import { z } from 'zod';
import { Call } from '../domain/job/attempt';
import { Message, Reasoning, ToolUse } from '../domain/conversation';
import { Usage, type ModelName } from '../domain/model';
import type { Database } from '../platform/sqlite';
import { jsonColumn, nullAsAbsent } from './columns';

const Row = Call.extend({
  conversation: nullAsAbsent(z.int()),
  messages: jsonColumn(z.array(Message)),
  finish: nullAsAbsent(Call.shape.finish),
  reasoning: jsonColumn(Reasoning.optional()),
  uses: jsonColumn(z.array(ToolUse)),
  state: jsonColumn(z.unknown().optional()),
  usage: jsonColumn(Usage),
  edit: nullAsAbsent(Call.shape.edit),
});
const Uses = z.array(z.object({ id: z.int(), attemptId: z.string(), uses: Row.shape.uses }));
const Spend = z.tuple([z.object({ total: z.number(), mean: z.number() })]);

export class CallStore {
  constructor(private readonly database: Database) {}

  /** Stored before it is sent, with the cost of its prompt, so a call that is cut off still counts. */
  begin(
    attemptId: string,
    model: ModelName,
    messages: Message[],
    estimate: Usage,
    conversation?: number,
  ): number {
    return this.database.run(
      `INSERT INTO calls (attempt_id, model, conversation, input_tokens, output_tokens, dollars, milliseconds, messages, reply)
       VALUES (?, ?, ?, ?, ?, ?, 0, ?, '')`,
      attemptId,
      model,
      conversation ?? null,
      estimate.inputTokens,
      estimate.outputTokens,
      estimate.dollars,
      JSON.stringify(messages),
    ).id;
  }

  end(
    id: number,
    call: Pick<Call, 'reply' | 'usage' | 'milliseconds' | 'finish' | 'reasoning'> &
      Partial<Pick<Call, 'uses'>>,
  ): void {
    const { reply, usage, milliseconds, finish, reasoning, uses } = call;
    this.database.run(
      `UPDATE calls SET reply = ?, finish = ?, reasoning = ?, uses = coalesce(?, uses),
         input_tokens = ?, cached_tokens = ?, output_tokens = ?, dollars = ?, milliseconds = ? WHERE id = ?`,
      reply,
      finish ?? null,
      reasoning ? JSON.stringify(reasoning) : null,
      uses ? JSON.stringify(uses) : null,
      usage.inputTokens,
      usage.cachedTokens ?? 0,
      usage.outputTokens,
      usage.dollars,
      Math.round(milliseconds),
      id,
    );
  }

  /** `attemptId` is the attempt that runs the tools, which after a pause is not the one that made the call. */
  saveUses(attemptId: string, id: number, uses: ToolUse[], state?: unknown): void {
    this.database.transaction(() => {
      const sql = 'UPDATE calls SET uses = ?, state = ? WHERE id = ?';
      this.database.run(sql, JSON.stringify(uses), state === undefined ? null : JSON.stringify(state), id);
      this.database.run('UPDATE attempts SET tool_events = tool_events + 1 WHERE id = ?', attemptId);
    });
  }

  markLast(attemptId: string, edit: NonNullable<Call['edit']>): void {
    this.database.run(
      'UPDATE calls SET edit = ? WHERE id = (SELECT max(id) FROM calls WHERE attempt_id = ?)',
      edit,
      attemptId,
    );
  }

  /** Oldest first, from the call with the id `from`. */
  list(attemptId: string, from = 0): Call[] {
    const rows = this.database.all(
      `SELECT id, model, conversation, messages, reply, finish, reasoning, uses, state, milliseconds, edit,
         json_object('inputTokens', input_tokens, 'cachedTokens', cached_tokens, 'outputTokens', output_tokens, 'dollars', dollars) AS usage
       FROM calls WHERE attempt_id = ? AND id >= ? ORDER BY id`,
      attemptId,
      from,
    );
    return z.array(Row).parse(rows);
  }

  /** The tool calls of a job's replies, for the calls whose ids are in a range. */
  uses(jobId: string, from: number, to = Number.MAX_SAFE_INTEGER): z.infer<typeof Uses> {
    const sql = `SELECT calls.id, attempt_id AS attemptId, uses FROM attempts CROSS JOIN calls ON attempts.id = attempt_id
      WHERE job_id = ? AND calls.id BETWEEN ? AND ? AND uses <> '[]' ORDER BY calls.id`;
    return Uses.parse(this.database.all(sql, jobId, from, to));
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
