import { z } from 'zod';

/** `PROVIDER:NAME`, such as `ollama:qwen2.5-coder:7b`. The name may contain further colons. */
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

/** How hard a model reasons before it answers. */
export const Effort = z.enum(['none', 'low', 'medium', 'high']);
export type Effort = z.infer<typeof Effort>;

const Dollars = z.number().min(0);

/** What a model can take, and so what it is given. */
export const Profile = z.object({
  /** Tokens for prompt and reply together. */
  window: z.int().min(2048),
  /** The longest reply asked for, reasoning included. */
  replyTokens: z.int().min(256),
  /** Lines of code that a first prompt may show. */
  contextLines: z.int().min(40),
  /** `text`: it has no tool calls of its own, so it writes them in its reply. */
  tools: z.enum(['native', 'text', 'none']),
  /** The most replies in one step. */
  turns: z.int().min(1),
  /** If set, it is asked to write its edits in its reply, in this form. */
  editFormat: EditFormat.optional(),
  /** If set, the most searches and reads in one step. */
  lookups: z.int().min(0).optional(),
  /** Answers asked for before a step that gets no usable one is given up. */
  tries: z.int().min(1).max(10),
  /** It can read images. */
  images: z.boolean(),
  effort: Effort,
  /** Too weak for long instructions or a judgement of its own: it gets short prompts, its reply started for it. */
  small: z.boolean(),
  /** Dollars for a million tokens; absent when running it is free or the price is unknown. */
  price: z.object({ input: Dollars, output: Dollars, cachedInput: Dollars.optional() }).optional(),
});
export type Profile = z.infer<typeof Profile>;

export const hasTools = ({ tools }: Profile) => tools !== 'none';

export const Usage = z.object({
  inputTokens: z.number(),
  /** Those of the input that the provider read from its cache. */
  cachedTokens: z.number().optional(),
  outputTokens: z.number(),
  dollars: z.number(),
});
export type Usage = z.infer<typeof Usage>;

export const totalUsage = (parts: readonly Usage[]): Usage =>
  parts.reduce(
    (sum, part) => ({
      inputTokens: sum.inputTokens + part.inputTokens,
      cachedTokens: (sum.cachedTokens ?? 0) + (part.cachedTokens ?? 0),
      outputTokens: sum.outputTokens + part.outputTokens,
      dollars: sum.dollars + part.dollars,
    }),
    { inputTokens: 0, cachedTokens: 0, outputTokens: 0, dollars: 0 },
  );
