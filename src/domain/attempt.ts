import { z } from 'zod';
import { Message } from './conversation';
import { Cursor } from './cursor';
import { ModelName, Usage } from './model';
import { Outcome } from './outcome';

/** One request to a model, exactly as sent and answered. */
export const Call = z.object({
  id: z.int(),
  model: ModelName,
  messages: z.array(Message),
  reply: z.string(),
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
  usage: Usage,
});
export type Attempt = z.infer<typeof Attempt>;
