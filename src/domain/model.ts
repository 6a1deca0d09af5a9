import { z } from 'zod';

/** `PROVIDER:NAME`, such as `ollama:qwen2.5-coder:7b`. The name may hold further colons. */
export const ModelName = z
  .string()
  .regex(/^[^:\s]+:.+$/, 'Name a model as PROVIDER:NAME, such as ollama:qwen3:8b.');
export type ModelName = z.infer<typeof ModelName>;

export function splitModelName(model: ModelName): { provider: string; name: string } {
  const colon = model.indexOf(':');
  return { provider: model.slice(0, colon), name: model.slice(colon + 1) };
}

export const ChatRole = z.enum(['quick', 'planner', 'tester', 'coder', 'reviewer']);
export type ChatRole = z.infer<typeof ChatRole>;

export const EditFormat = z.enum(['search-replace', 'whole-function', 'whole-file']);
export type EditFormat = z.infer<typeof EditFormat>;

/** What a model can take, and so what it is given. */
export const Profile = z.object({
  /** Tokens for prompt and reply together. */
  window: z.int().min(2048),
  /** The longest reply asked for, reasoning included. */
  replyTokens: z.int().min(256),
  /** Lines of code that locating may pass on. */
  contextLines: z.int().min(40),
  editFormat: EditFormat,
  /** Searches and reads that the coder may ask for in one task. */
  lookups: z.int().min(0),
  /** Replies asked for before an edit that does not apply is given up. */
  tries: z.int().min(1).max(10),
  /** Too weak for long instructions or a judgement of its own: it gets short prompts, its reply started for it. */
  small: z.boolean(),
  /** Dollars for a million tokens; absent when running it is free or the price is unknown. */
  price: z.object({ input: z.number().min(0), output: z.number().min(0) }).optional(),
});
export type Profile = z.infer<typeof Profile>;

export const Usage = z.object({ inputTokens: z.number(), outputTokens: z.number(), dollars: z.number() });
export type Usage = z.infer<typeof Usage>;

export const totalUsage = (parts: readonly Usage[]): Usage =>
  parts.reduce(
    (sum, part) => ({
      inputTokens: sum.inputTokens + part.inputTokens,
      outputTokens: sum.outputTokens + part.outputTokens,
      dollars: sum.dollars + part.dollars,
    }),
    { inputTokens: 0, outputTokens: 0, dollars: 0 },
  );

export const Message = z.object({ role: z.enum(['system', 'user', 'assistant']), text: z.string() });
export type Message = z.infer<typeof Message>;
