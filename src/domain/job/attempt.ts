import { z } from 'zod';
import { Message, Reasoning, ToolUse } from '../conversation';
import { Cursor } from './cursor';
import { ModelName, Usage } from '../model';
import { Outcome } from './outcome';

/** One request to a model, its reply, and what its tool calls brought. */
export const Call = z.object({
  id: z.int(),
  model: ModelName,
  /** Which of the step's conversations it belongs to. Absent: it stands alone. */
  conversation: z.int().optional(),
  /** What it sent that no earlier call of its conversation holds. */
  messages: z.array(Message),
  reply: z.string(),
  /** Absent if the reply never ended. */
  finish: z.enum(['stop', 'length']).optional(),
  reasoning: Reasoning.optional(),
  uses: z.array(ToolUse),
  /** What its step needs to continue after the last of `uses` that has a result. */
  state: z.unknown().optional(),
  usage: Usage,
  milliseconds: z.number(),
  /** For a coder's reply: what became of its edits. */
  edit: z.enum(['applied', 'unchanged', 'malformed']).optional(),
});
export type Call = z.infer<typeof Call>;

/** One execution of a stage, or one answer at a gate. */
export const Attempt = z.object({
  id: z.string(),
  cursor: Cursor,
  /** The model that was asked, if one was. */
  model: ModelName.optional(),
  startedAt: z.number(),
  /** Absent while it runs. */
  endedAt: z.number().optional(),
  /** Absent while it runs, and for good if it was cut off. */
  outcome: Outcome.optional(),
  /** Where the job went from here, and why. */
  move: z.string().optional(),
  /** What the user should know: what did not fit the window, what was blocked or retried. */
  notices: z.array(z.string()),
  /** Rises whenever a tool call begins or ends. */
  toolEvents: z.int(),
  usage: Usage,
});
export type Attempt = z.infer<typeof Attempt>;
