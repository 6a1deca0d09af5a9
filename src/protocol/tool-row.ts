import { z } from 'zod';
import type { Attempt } from '../domain/job/attempt';
import type { ToolResult, ToolUse } from '../domain/conversation';
import { isGate, type Cursor } from '../domain/job/cursor';
import { diffLines } from './diff-lines';
import { counted, shorten } from '../domain/text';

const LONGEST_OUTCOME = 100;

/** Where a tool call is stored: the model's call, and its place among those of the reply. */
export const ToolPlace = z.object({ callId: z.int(), index: z.int().min(0) });
export type ToolPlace = z.infer<typeof ToolPlace>;

/** A tool call in one line, without its output. */
export const ToolRow = ToolPlace.extend({
  attemptId: z.string(),
  name: z.string(),
  title: z.string(),
  /** Absent until the tool has ended. */
  outcome: z.object({ text: z.string(), failed: z.boolean() }).optional(),
});
export type ToolRow = z.infer<typeof ToolRow>;

function summaryOf({ name }: ToolUse, { text, isError, diff = '' }: ToolResult): string {
  const lines = text.split('\n');
  const first = lines[0] ?? '';
  if (isError) return first;
  const kinds = diffLines(diff).map(({ kind }) => kind);
  const [added, removed] = ['added', 'removed'].map((kind) => kinds.filter((one) => one === kind).length);
  if (added || removed) return `+${added ?? 0} −${removed ?? 0}`;
  if (name === 'read') return /\(([^()]+)\)$/.exec(first)?.[1] ?? counted(lines.length, 'line');
  // The rest of a sentence, or of a list, is for the model.
  return /^.*?\.(?= |$)/.exec(first)?.[0] ?? (lines.length > 1 ? counted(lines.length, 'line') : first);
}

export const toolRowsOf = (call: { id: number; attemptId: string; uses: ToolUse[] }): ToolRow[] =>
  call.uses.map((use, index) => ({
    callId: call.id,
    index,
    attemptId: call.attemptId,
    name: use.name,
    title: use.title,
    outcome: use.result && {
      text: shorten(summaryOf(use, use.result), LONGEST_OUTCOME).replace(/\.$/, ''),
      failed: use.result.isError ?? false,
    },
  }));

/** Rises whenever one of a job's tool calls begins or ends. */
export const toolEventsOf = (attempts: Attempt[]) =>
  attempts.reduce((sum, { toolEvents }) => sum + toolEvents, 0);

const placeOf = ({ stage, step, task, round, candidate }: Cursor) =>
  [stage, step, task, round, candidate].join();

/** The last attempt, after those of the same step that stopped for a gate or were cut off. */
export function attemptsOfLastStep(attempts: Attempt[]): Attempt[] {
  const worked = attempts.filter(({ cursor }) => !isGate(cursor.stage));
  const last = worked.at(-1);
  if (!last) return [];
  const leadsToLast = ({ cursor, outcome }: Attempt) =>
    placeOf(cursor) === placeOf(last.cursor) && (!outcome || outcome.kind === 'needs-input');
  return worked.slice(worked.findLastIndex((one) => one !== last && !leadsToLast(one)) + 1);
}
