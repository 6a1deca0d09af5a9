import { z } from 'zod';
import { isAlwaysHosted, publishedFacts } from '../prices';
import { parametersIn } from '../profile';
import type { ModelFacts } from '../provider';
import type { Endpoint } from '../servers';

const Count = z.number().positive().optional().catch(undefined);
const Words = z.array(z.string()).optional().catch(undefined);
const Price = z.coerce
  .number()
  .min(0)
  .transform((dollarsPerToken) => dollarsPerToken * 1e6);

// Beyond the id, each field comes from one kind of server: OpenRouter, vLLM, Groq, llama.cpp.
export const Listed = z.object({
  id: z.string(),
  context_length: Count,
  max_model_len: Count,
  context_window: Count,
  max_completion_tokens: Count,
  aliases: Words,
  supported_parameters: Words,
  architecture: z.object({ input_modalities: Words }).optional().catch(undefined),
  top_provider: z.object({ max_completion_tokens: Count }).optional().catch(undefined),
  meta: z.object({ n_params: Count, n_ctx: Count }).nullish(),
  pricing: z
    .object({ prompt: Price, completion: Price, input_cache_read: Price.optional() })
    .optional()
    .catch(undefined),
});
export type Listed = z.infer<typeof Listed>;

const NEVER_REASONS = /(?:^|\/)(?:chat)?gpt-[34]/;
const SEES = /\bvl\b|vision|llava|pixtral/i;
const WITHOUT_VISION = /\bo[13]-mini/;

/** Gemini lists `models/NAME` and Ollama `NAME:latest`, and both answer to the name alone. */
export const isNamed = ({ id, aliases = [] }: Listed, name: string) =>
  [id, ...aliases].some((known) => [name, `${name}:latest`, `models/${name}`].includes(known));

export async function factsOf(
  name: string,
  listed: Listed | undefined,
  endpoint: Endpoint,
): Promise<ModelFacts> {
  const { meta, pricing, supported_parameters: supported, architecture } = listed ?? {};
  const isClosed = !meta && isAlwaysHosted(name);
  const hosted = endpoint.hosted || isClosed;
  const published = hosted ? await publishedFacts(name.replace(/^models\//, ''), endpoint.url) : {};
  return {
    window:
      listed?.context_length ??
      listed?.max_model_len ??
      listed?.context_window ??
      meta?.n_ctx ??
      published.window,
    outputTokens: listed?.max_completion_tokens ?? listed?.top_provider?.max_completion_tokens,
    parameters: meta?.n_params ?? parametersIn(name),
    hosted,
    // Few servers say what a model can do. Most can do these two, and a rejected request is retried without them.
    reasons: supported?.includes('reasoning') ?? !NEVER_REASONS.test(name),
    tools: supported?.includes('tools') ?? true,
    toolsBesideSchema: isClosed && isOpenAis(name),
    images:
      architecture?.input_modalities?.includes('image') ??
      (isClosed ? !WITHOUT_VISION.test(name) : SEES.test(name)),
    price: pricing
      ? { input: pricing.prompt, output: pricing.completion, cachedInput: pricing.input_cache_read }
      : published.price,
  };
}

export const isOpenAis = (name: string) => /(?:^|\/)(?:gpt-\d|o\d|codex)/.test(name);
