import { z } from 'zod';
import type { ModelFacts } from './provider';

/** Dollars for a million tokens, for the Claude models that the table does not have yet. */
const NEWER_CLAUDE = [
  { model: /claude-sonnet-5[-.]6/, input: 2, output: 10 },
  { model: /claude-opus-5[-.]6/, input: 4, output: 20 },
  { model: /claude-fable-5[-.]2/, input: 8, output: 40 },
];
/** Any other is counted like the most expensive one, so that a cost cap still limits it. */
const UNKNOWN_CLAUDE = { input: 10, output: 50 };
const CLAUDE_CACHE_RATE = 0.1;

const Rate = z.union([
  z.number().transform((base) => ({ base, tiers: [] })),
  z.object({ base: z.number(), tiers: z.array(z.object({ start: z.number() })) }),
]);
const Rates = z.object({ input_mtok: Rate, output_mtok: Rate, cache_read_mtok: Rate.optional() });

type Published = Pick<ModelFacts, 'price' | 'window'>;

/** These run only on their makers' machines, even when a gateway on this network stands before them. */
export const isAlwaysHosted = (name: string) =>
  /(?:^|[/.])(?:claude-(?!.*distill)|gemini-\d|gpt-(?:4o|4\.\d|[5-9])|o[1-9](?:-|$))/.test(name);

const claude = ({ input, output }: typeof UNKNOWN_CLAUDE): Published => ({
  price: { input, output, cachedInput: input * CLAUDE_CACHE_RATE },
  window: 200_000,
});

/** A hosted model's price and window, from a table that ships with Fixwright: few APIs tell them. */
export async function publishedFacts(name: string, url: string): Promise<Published> {
  const newer = NEWER_CLAUDE.find(({ model }) => model.test(name));
  if (newer) return claude(newer);
  const { calcPrice } = await import('@pydantic/genai-prices');
  const listed =
    calcPrice({}, name, { providerApiUrl: url }) ?? calcPrice({}, name.slice(name.lastIndexOf('/') + 1));
  const rates = Rates.safeParse(listed?.model_price).data;
  if (!rates) return name.includes('claude') ? claude(UNKNOWN_CLAUDE) : {};
  const { input_mtok: input, output_mtok: output, cache_read_mtok: cached } = rates;
  // A longer prompt would be charged at a higher rate.
  const window = Math.min(listed?.model.context_window ?? Infinity, ...input.tiers.map(({ start }) => start));
  return {
    price: { input: input.base, output: output.base, ...(cached && { cachedInput: cached.base }) },
    ...(Number.isFinite(window) && { window }),
  };
}
