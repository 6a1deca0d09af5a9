import { EventSourceParserStream } from 'eventsource-parser/stream';
import { z } from 'zod';
import type { ListedModel } from '../../domain/catalog';
import { parametersIn } from '../profile';
import type { ChatProvider, Ending, ProviderCall, ProviderModel } from '../provider';
import { authorization, type Endpoint } from '../servers';
import { serverProblem } from './problems';
import { faultIn, fetchOrRefusal, Refusal } from './refusal';
import { shapeOnly } from './schema';

const Count = z.number().positive().optional().catch(undefined);
const DollarsPerToken = z.coerce.number().min(0);
// Beyond the id, each field comes from one kind of server: OpenRouter, vLLM, Groq, llama.cpp.
const Listed = z.object({
  id: z.string(),
  context_length: Count,
  max_model_len: Count,
  context_window: Count,
  aliases: z.array(z.string()).catch([]),
  meta: z.object({ n_params: Count, n_ctx: Count }).nullish(),
  pricing: z.object({ prompt: DollarsPerToken, completion: DollarsPerToken }).optional().catch(undefined),
});
const Listing = z.object({ data: z.array(Listed).nullable() });
const Chunk = z.object({
  choices: z
    .array(
      z.object({
        delta: z
          .object({
            content: z.string().nullish(),
            reasoning: z.string().nullish(),
            reasoning_content: z.string().nullish(),
          })
          .optional(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish(),
});
const Embedded = z.object({ data: z.array(z.object({ index: z.number(), embedding: z.array(z.number()) })) });

/** Fields that some servers or models refuse, and how a refusal names each. */
const OPTIONAL_FIELDS = {
  max_tokens: /max_completion_tokens/,
  temperature: /temperature/,
  response_format: /response_format|json_schema/,
  stream_options: /stream_options/,
  chat_template_kwargs: /chat_template_kwargs/,
};
/** Any other reason, such as vLLM's `abort`, leaves a reply that cannot be relied on to be whole. */
const FINISHED = /^(stop|eos|end)/i;

/** Any server with OpenAI's chat completions route. */
export class OpenAiProvider implements ChatProvider {
  constructor(private readonly endpoint: Endpoint) {}

  async list(signal: AbortSignal): Promise<ListedModel[]> {
    const models = await this.guarded(undefined, () => this.models(signal));
    return models
      .filter(({ id }) => !/whisper|\btts\b|dall-e|moderation|transcribe|realtime|image|rerank/i.test(id))
      .map(({ id }) => ({
        name: id,
        use: /embed|minilm|\bbge-|\be5-/i.test(id) ? 'embedding' : 'chat',
        hosted: this.endpoint.hosted,
      }));
  }

  async open(name: string, signal: AbortSignal): Promise<ProviderModel> {
    const models = await this.guarded(undefined, () => this.models(signal));
    const listed = models.find(
      ({ id, aliases }) => [id, ...aliases].includes(name) || id === `${name}:latest`,
    );
    if (!listed) throw serverProblem(this.endpoint, new Refusal(404, ''), name);
    const { pricing } = listed;
    const refused = new Set<string>();
    return {
      facts: {
        window: listed.context_length ?? listed.max_model_len ?? listed.context_window ?? listed.meta?.n_ctx,
        parameters: listed.meta?.n_params ?? parametersIn(name),
        hosted: this.endpoint.hosted,
        // The route does not say which models reason, and most hosted ones do.
        reasons: this.endpoint.hosted,
        price: pricing && { input: pricing.prompt * 1e6, output: pricing.completion * 1e6 },
      },
      complete: (call) => this.guarded(name, async () => read(await this.start(name, call, refused), call)),
    };
  }

  embed(model: string, input: string[], signal: AbortSignal): Promise<number[][]> {
    return this.guarded(model, async () => {
      const { data } = Embedded.parse(await (await this.send('embeddings', signal, { model, input })).json());
      return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    });
  }

  /** Asks again without a field that the server refuses by name, and remembers that for the model. */
  private async start(model: string, call: ProviderCall, refused: Set<string>): Promise<Response> {
    const optional = {
      max_tokens: call.maxTokens,
      temperature: call.temperature,
      response_format: call.schema && {
        type: 'json_schema',
        json_schema: { name: 'reply', schema: shapeOnly(call.schema) },
      },
      stream_options: { include_usage: true },
      // How llama.cpp and vLLM are told that a model is not to reason, which could use up a local one's whole reply.
      ...(!this.endpoint.hosted && { chat_template_kwargs: { enable_thinking: false } }),
    };
    const fields = Object.entries(optional).filter(([field]) => !refused.has(field));
    try {
      return await this.send('chat/completions', call.signal, {
        model,
        messages: call.messages.map(({ role, text }) => ({ role, content: text })),
        stream: true,
        ...Object.fromEntries(fields),
        ...(refused.has('max_tokens') && { max_completion_tokens: call.maxTokens }),
      });
    } catch (error) {
      if (!(error instanceof Refusal) || ![400, 422].includes(error.status)) throw error;
      const [field] =
        Object.entries(OPTIONAL_FIELDS).find(
          ([name, mention]) => !refused.has(name) && mention.test(error.message),
        ) ?? [];
      if (!field) throw error;
      return this.start(model, call, refused.add(field));
    }
  }

  private async models(signal: AbortSignal) {
    return Listing.parse(await (await this.send('models', signal)).json()).data ?? [];
  }

  private send(route: string, signal: AbortSignal, body?: object): Promise<Response> {
    return fetchOrRefusal(signal)(`${this.endpoint.url}/${route}`, {
      headers: { ...authorization(this.endpoint), 'content-type': 'application/json' },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
  }

  private async guarded<Result>(model: string | undefined, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      throw serverProblem(this.endpoint, error, model);
    }
  }
}

async function read({ body }: Response, call: ProviderCall): Promise<Ending> {
  // A stream that ends without saying why was cut off.
  const ending: Ending = { finish: 'length' };
  let thinking = false;
  const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { data } of events ?? []) {
    if (data === '[DONE]') break;
    const message: unknown = JSON.parse(data);
    const fault = faultIn(message);
    if (fault) throw new Error(fault);
    const { choices, usage } = Chunk.parse(message);
    const { delta, finish_reason: reason } = choices?.[0] ?? {};
    if (reason === 'content_filter') throw new Error('Its content filter withheld the reply.');
    if (!thinking && (delta?.reasoning || delta?.reasoning_content)) {
      thinking = true;
      call.onWaiting('Thinking');
    }
    call.onText(delta?.content ?? '');
    if (reason) ending.finish = FINISHED.test(reason) ? 'stop' : 'length';
    ending.inputTokens = usage?.prompt_tokens ?? ending.inputTokens;
    ending.outputTokens = usage?.completion_tokens ?? ending.outputTokens;
  }
  return ending;
}
