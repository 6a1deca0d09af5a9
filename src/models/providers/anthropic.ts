import Anthropic, { APIError } from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { ListedModel } from '../../domain/catalog';
import { failure } from '../../domain/problem';
import { fetchUntil } from '../http';
import { parametersIn } from '../profile';
import type { ChatProvider, Ending, ModelFacts, ProviderCall, ProviderModel } from '../provider';
import type { Endpoint } from '../servers';
import { serverProblem } from './problems';
import { Refusal, refusingPages } from './refusal';
import { shapeOnly } from './schema';

/** Dollars for a million tokens, which the API does not tell. `upTo` is the prompt size where a dearer rate starts. */
const PRICES = [
  { model: 'claude-haiku-5-5', input: 0.1, output: 0.5, upTo: 100_000 },
  { model: 'claude-haiku-4-5', input: 1, output: 5 },
  { model: 'claude-sonnet-5-6', input: 2, output: 10 },
  { model: 'claude-sonnet-5-5', input: 2, output: 10 },
  { model: 'claude-sonnet-4-6', input: 3, output: 15 },
  { model: 'claude-opus-5-6', input: 4, output: 20 },
  { model: 'claude-fable-5-2', input: 8, output: 40 },
  // Any other is counted at the highest rate here, so that a cap on money still holds it back.
  { model: 'claude', input: 8, output: 40 },
];
const CACHE_WRITE_RATE = 1.25;
const CACHE_READ_RATE = 0.1;
/** The job's own cap on time ends a silent request; the client's limits would end it too soon. */
const NO_LIMIT_MILLISECONDS = 24 * 3_600_000;
const LONGEST_RETRY_SECONDS = 60;

const Support = z.object({ supported: z.boolean() }).nullish();
const Listed = z.object({
  id: z.string(),
  display_name: z.string().optional(),
  max_input_tokens: z.number().nullish(),
  max_tokens: z.number().nullish(),
  capabilities: z.object({ structured_outputs: Support, effort: Support }).nullish(),
});
type Listed = z.infer<typeof Listed>;
const Count = z.number().nullish();
const Counts = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cache_creation_input_tokens: Count,
  cache_read_input_tokens: Count,
});
const Answered = z.object({ status: z.number().optional() });
const Explained = z.object({ error: z.object({ error: z.object({ message: z.string() }) }) });

export class AnthropicProvider implements ChatProvider {
  constructor(private readonly endpoint: Endpoint) {}

  list(signal: AbortSignal): Promise<ListedModel[]> {
    return this.call(signal, undefined, async (client) => {
      const models: ListedModel[] = [];
      for await (const raw of client.models.list({ limit: 100 }, { signal, maxRetries: 0 })) {
        const { id, display_name } = Listed.parse(raw);
        models.push({ name: id, use: 'chat', hosted: this.endpoint.hosted, detail: display_name });
      }
      return models;
    });
  }

  async open(name: string, signal: AbortSignal): Promise<ProviderModel> {
    const listed = await this.call(signal, name, async (client) =>
      Listed.parse(await client.models.retrieve(name, {}, { signal, maxRetries: 0 })),
    );
    return {
      facts: this.factsOf(listed),
      complete: (call) => this.call(call.signal, name, (client) => chat(client, listed, call)),
    };
  }

  private factsOf({ id, max_input_tokens, max_tokens }: Listed): ModelFacts {
    const price = PRICES.find(({ model }) => id.startsWith(model));
    if (!price)
      return {
        window: max_input_tokens ?? undefined,
        parameters: parametersIn(id),
        hosted: this.endpoint.hosted,
      };
    // Claude is hosted even when a gateway on this network stands before it.
    return {
      window: Math.min(max_input_tokens ?? 200_000, price.upTo ?? Infinity),
      outputTokens: max_tokens ?? undefined,
      hosted: true,
      reasons: true,
      price: { input: price.input, output: price.output },
    };
  }

  private async call<Result>(
    signal: AbortSignal,
    model: string | undefined,
    work: (client: Anthropic) => Promise<Result>,
  ): Promise<Result> {
    const { endpoint } = this;
    // Everything is given, or the client would look for it in the environment and on disk.
    const client = new Anthropic({
      apiKey: endpoint.key,
      authToken: null,
      baseURL: endpoint.url,
      fetch: withoutLongWaits(refusingPages(fetchUntil(signal))),
      timeout: NO_LIMIT_MILLISECONDS,
      streamIdleTimeout: NO_LIMIT_MILLISECONDS,
      logLevel: 'off',
    });
    try {
      return await work(client);
    } catch (error) {
      if (signal.aborted) throw serverProblem(endpoint, signal.reason, model);
      const status = error instanceof APIError ? Answered.parse(error).status : undefined;
      const words = Explained.safeParse(error).data?.error.error.message;
      throw serverProblem(
        endpoint,
        status ? new Refusal(status, words ?? String(error)) : (words ?? error),
        model,
      );
    }
  }
}

/** The client would wait in silence for as long as a rate limit asks, which can be hours. */
function withoutLongWaits(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const response = await send(input, init);
    if (Number(response.headers.get('retry-after')) > LONGEST_RETRY_SECONDS)
      response.headers.set('x-should-retry', 'false');
    return response;
  };
}

/** Temperature, prefill and the thinking switch are never sent: current models refuse them. */
function requestOf({ id, capabilities }: Listed, call: ProviderCall): Anthropic.MessageCreateParamsStreaming {
  const cached = { cache_control: { type: 'ephemeral' } } as const;
  const system = call.messages.filter(({ role }) => role === 'system').map(({ text }) => text);
  const messages = call.messages.flatMap(({ role, text }) =>
    role === 'system' ? [] : [{ role, content: text.trim() ? text : '(empty)' }],
  );
  const output: Anthropic.OutputConfig = {
    ...(capabilities?.effort?.supported && { effort: 'medium' }),
    ...(call.schema &&
      capabilities?.structured_outputs?.supported && {
        format: { type: 'json_schema', schema: shapeOnly(call.schema) },
      }),
  };
  return {
    model: id,
    max_tokens: call.maxTokens,
    stream: true,
    messages,
    ...(system.length > 0 && { system: [{ type: 'text', text: system.join('\n\n'), ...cached }] }),
    // Writing to the cache costs extra, so a conversation is cached only once it has a second turn.
    ...(messages.length > 1 && cached),
    ...(Object.keys(output).length > 0 && { output_config: output }),
  };
}

async function chat(client: Anthropic, listed: Listed, call: ProviderCall): Promise<Ending> {
  let reason: string | null = null;
  let first: z.infer<typeof Counts> = {};
  let last: z.infer<typeof Counts> = {};
  for await (const event of await client.messages.create(requestOf(listed, call), { signal: call.signal })) {
    if (event.type === 'message_start') first = Counts.parse(event.message.usage);
    if (event.type === 'content_block_start' && event.content_block.type === 'thinking')
      call.onWaiting('Thinking');
    if (event.type === 'content_block_delta' && event.delta.type === 'text_delta')
      call.onText(event.delta.text);
    if (event.type === 'message_delta') {
      reason = event.delta.stop_reason;
      last = Counts.parse(event.usage);
    }
  }
  if (reason === 'refusal')
    throw failure(`${listed.id} declined the request. Reword the issue, or choose another model.`, {
      action: 'chooseModel',
    });
  const count = (field: keyof typeof last) => last[field] ?? first[field] ?? 0;
  const fresh = count('input_tokens');
  const written = count('cache_creation_input_tokens');
  const read = count('cache_read_input_tokens');
  return {
    // Every other reason, or none, leaves a reply that cannot be relied on to be whole.
    finish: reason === 'end_turn' ? 'stop' : 'length',
    inputTokens: fresh + written + read,
    billedInputTokens: fresh + written * CACHE_WRITE_RATE + read * CACHE_READ_RATE,
    outputTokens: last.output_tokens ?? undefined,
  };
}
