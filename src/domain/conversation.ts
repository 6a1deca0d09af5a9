import { z } from 'zod';

export const ToolCall = z.object({
  id: z.string(),
  name: z.string(),
  /** JSON as the model wrote it, so perhaps malformed. */
  input: z.string(),
});
export type ToolCall = z.infer<typeof ToolCall>;

/** A model's reasoning in its provider's own form. It is never read, only handed back. */
export const Reasoning = z.array(z.unknown());
export type Reasoning = z.infer<typeof Reasoning>;

/** Each of an assistant's `calls` is answered by one `tool` message, in order, before any other message. */
export const Message = z.discriminatedUnion('role', [
  z.object({ role: z.enum(['system', 'user']), text: z.string() }),
  z.object({
    role: z.literal('assistant'),
    text: z.string(),
    calls: z.array(ToolCall).optional(),
    reasoning: Reasoning.optional(),
  }),
  z.object({
    role: z.literal('tool'),
    text: z.string(),
    callId: z.string(),
    name: z.string(),
    isError: z.boolean().optional(),
  }),
]);
export type Message = z.infer<typeof Message>;

export const ToolResult = z.object({
  /** What the model is told. */
  text: z.string(),
  isError: z.boolean().optional(),
  /** What the call changed, for the user alone. */
  diff: z.string().optional(),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** A tool call with its result. */
export const ToolUse = ToolCall.extend({
  /** Such as "Read src/cart.js:1-40". */
  title: z.string(),
  /** Absent until the tool has ended. */
  result: ToolResult.optional(),
});
export type ToolUse = z.infer<typeof ToolUse>;

export const Image = z.object({
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  /** In base 64. */
  data: z.string(),
});
export type Image = z.infer<typeof Image>;
