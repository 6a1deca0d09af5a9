import type { Profile, Usage } from '../domain/model';
import type { ReceivedReply } from './attempt';
import type { ChatRequest } from './chat';

const USUAL_CHARACTERS_PER_TOKEN = 3.5;
/** Anthropic charges a quarter more for what it writes to its cache. */
const CACHE_WRITE_SURCHARGE = 0.25;

const tokensIn = (texts: string[]) =>
  Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / USUAL_CHARACTERS_PER_TOKEN);
const inputsOf = (calls: { input: string }[] = []) => calls.map(({ input }) => input);

const promptOf = ({ messages, tools = [] }: ChatRequest) => [
  ...messages.flatMap((message) => [message.text, ...inputsOf('calls' in message ? message.calls : [])]),
  ...tools.map((tool) => JSON.stringify(tool)),
];

/** What a reply took and cost. Counts that the provider left out are estimated. */
export function usageOf(
  { text, ending }: ReceivedReply,
  request: ChatRequest,
  price: Profile['price'],
): Usage {
  const {
    inputTokens = tokensIn(promptOf(request)),
    outputTokens = Math.min(request.maxTokens, tokensIn([text, ...inputsOf(ending.calls)])),
    cacheWrittenTokens = 0,
  } = ending;
  const cachedTokens = Math.min(ending.cachedTokens ?? 0, inputTokens);
  const { input = 0, output = 0, cachedInput = input } = price ?? {};
  const fresh = inputTokens - cachedTokens + cacheWrittenTokens * CACHE_WRITE_SURCHARGE;
  const dollars = (fresh * input + cachedTokens * cachedInput + outputTokens * output) / 1e6;
  return { inputTokens, ...(cachedTokens > 0 && { cachedTokens }), outputTokens, dollars };
}
