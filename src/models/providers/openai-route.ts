import { createHash } from 'node:crypto';
import type OpenAI from 'openai';
import type { Image } from '../../domain/conversation';
import type { ReplyEnd, ModelFacts, ProviderCall } from '../provider';
import { isOpenAis } from './openai-facts';

/** Fields that some servers or models refuse, and how an error names each. The first that fits is left out. */
export const OPTIONAL_FIELDS = {
  max_tokens: /max_tokens|max_completion_tokens/,
  max_completion_tokens: /max_(?:completion_|output_)?tokens/,
  temperature: /temperature/,
  schema: /response_format|json_schema|text\.format/,
  stream_options: /stream_options/,
  chat_template_kwargs: /chat_template_kwargs/,
  prompt_cache_key: /prompt_cache_key/,
  effort: /reasoning.?effort|support thinking|think value|encrypted content is not supported/i,
};
export type OptionalField = keyof typeof OPTIONAL_FIELDS;

export interface RequestTarget {
  model: string;
  facts: ModelFacts;
  /** Whether a field is still worth sending. */
  takes: (field: OptionalField) => boolean;
}

/** One of the two ways to ask for a reply: chat completions, or responses. */
export type OpenAiApi = (client: OpenAI, target: RequestTarget, call: ProviderCall) => Promise<ReplyEnd>;

export const dataUrl = ({ mediaType, data }: Image) => `data:${mediaType};base64,${data}`;

/** Not every hosted model can stop reasoning, and each has another word for that. All take `low`. */
export function effortOf({ facts, takes }: RequestTarget, { effort }: ProviderCall) {
  if (!facts.reasons || !takes('effort')) return undefined;
  return effort === 'none' && facts.hosted ? 'low' : effort;
}

/** The fields that both routes share. The key sends a conversation's turns to the machine that has its cache. */
export function sharedFields({ model, takes }: RequestTarget, call: ProviderCall) {
  const opening = call.messages.slice(0, call.messages.findIndex(({ role }) => role === 'user') + 1);
  const key = createHash('sha256').update(JSON.stringify(opening)).digest('hex').slice(0, 32);
  return {
    model,
    stream: true as const,
    ...(takes('temperature') && { temperature: call.temperature }),
    ...(call.tools && isOpenAis(model) && takes('prompt_cache_key') && { prompt_cache_key: key }),
  };
}
