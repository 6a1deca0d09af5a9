import OpenAI from 'openai';
import { z } from 'zod';
import type { ListedModel } from '../../domain/catalog';
import type { ChatProvider, ReplyEnd, ModelFacts, ProviderCall, ProviderModel } from '../provider';
import type { Endpoint } from '../servers';
import { completions, limitedTo } from './openai-completions';
import { factsOf, isNamed, isOpenAis, Listed } from './openai-facts';
import { responses } from './openai-responses';
import { OPTIONAL_FIELDS, type OpenAiApi } from './openai-route';
import { serverProblem } from './problems';
import { OVERFLOW } from './recovery';
import { ServerError } from './server-error';
import { clientOptions, serverErrorIn, unlessAbsent } from './sdk';

const Listing = z.union([
  z.array(Listed),
  z.object({ data: z.array(Listed).nullable() }).transform(({ data }) => data ?? []),
]);
const Embedded = z.object({ data: z.array(z.object({ index: z.number(), embedding: z.array(z.number()) })) });

const OPENAI_HOST = /^api\.openai\.com$|\.openai\.azure\.com$/;
const NO_SUCH_MODEL = /valid model|model.*not (?:exist|found)/i;
const NEEDS_RESPONSES = /\/responses|responses api|not a chat model|chatCompletion operation does not work/i;

/** Remembers the route that a model is served on, and the fields that it refused. */
class ServedModel {
  private readonly refused = new Set<string>();

  constructor(
    private readonly model: string,
    private readonly facts: ModelFacts,
    private route: OpenAiApi,
  ) {}

  async complete(client: OpenAI, call: ProviderCall): Promise<ReplyEnd> {
    const { model, facts, route } = this;
    // A copy, since another request may learn of the same rejection first.
    const refused = new Set(this.refused);
    try {
      return await route(client, { model, facts, takes: (field) => !refused.has(field) }, call);
    } catch (error) {
      const serverError = serverErrorIn(error);
      if (!(serverError instanceof ServerError) || ![400, 404, 422].includes(serverError.status)) throw error;
      const { message } = serverError;
      const [field] =
        Object.entries(OPTIONAL_FIELDS).find(([name, words]) => !refused.has(name) && words.test(message)) ??
        [];
      if (route === completions && NEEDS_RESPONSES.test(message)) this.route = responses;
      else if (field && !OVERFLOW.test(message)) this.refused.add(field);
      else throw error;
      return this.complete(client, call);
    }
  }
}

/** OpenAI, and any server that has its routes. */
export class OpenAiProvider implements ChatProvider {
  constructor(private readonly endpoint: Endpoint) {}

  async list(signal: AbortSignal): Promise<ListedModel[]> {
    return (await this.models(signal))
      .filter(({ id }) => !/whisper|\btts\b|dall-e|moderation|transcribe|realtime|image|rerank/i.test(id))
      .map(({ id }) => ({
        name: id,
        use: /embed|minilm|\bbge-|\be5-/i.test(id) ? 'embedding' : 'chat',
        hosted: this.endpoint.hosted,
      }));
  }

  async open(name: string, signal: AbortSignal): Promise<ProviderModel> {
    const models = await this.models(signal);
    const listed = models.find((model) => isNamed(model, name));
    if (!listed && models.length > 0) await this.confirm(name, signal);
    const facts = await factsOf(name, listed, this.endpoint);
    // Only on that route do OpenAI's models keep their reasoning from one tool call to the next.
    const keepsReasoning =
      facts.reasons && isOpenAis(name) && OPENAI_HOST.test(new URL(this.endpoint.url).host);
    const served = new ServedModel(name, facts, keepsReasoning ? responses : completions);
    return {
      facts,
      complete: (call) => this.call(call.signal, name, (client) => served.complete(client, call)),
    };
  }

  embed(model: string, input: string[], signal: AbortSignal): Promise<number[][]> {
    return this.call(signal, model, async (client) => {
      const request = { model, input, encoding_format: 'float' } as const;
      const { data } = Embedded.parse(await client.embeddings.create(request, { signal }));
      return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    });
  }

  /** Azure's deployments and a gateway's aliases are served but not listed, so only a request can tell. */
  private confirm(model: string, signal: AbortSignal): Promise<void> {
    return this.call(signal, model, async (client) => {
      const messages = [{ role: 'user' as const, content: 'Hi' }];
      try {
        await client.chat.completions.create({ model, messages, ...limitedTo(1) }, { signal });
      } catch (error) {
        const serverError = serverErrorIn(error);
        if (!(serverError instanceof ServerError) || [401, 403].includes(serverError.status)) throw error;
        const isMissing = serverError.status === 404 || NO_SUCH_MODEL.test(serverError.message);
        if (isMissing && !NEEDS_RESPONSES.test(serverError.message)) throw new ServerError(404, '');
      }
    });
  }

  /** Empty where the server has no list. */
  private models(signal: AbortSignal): Promise<Listed[]> {
    return this.call(signal, undefined, async (client) => {
      const response = await unlessAbsent(client.models.list({ signal }).asResponse());
      return response ? Listing.parse(await response.json()) : [];
    });
  }

  private async call<Result>(
    signal: AbortSignal,
    model: string | undefined,
    work: (client: OpenAI) => Promise<Result>,
  ): Promise<Result> {
    const { endpoint } = this;
    // Everything is given, or the client would send what it finds in the environment to any server.
    const client = new OpenAI({
      ...clientOptions(signal),
      baseURL: endpoint.url,
      apiKey: endpoint.key ?? 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      defaultHeaders: {
        ...withoutCustomHeaders(),
        authorization: endpoint.key ? `Bearer ${endpoint.key}` : null,
      },
    });
    try {
      return await work(client);
    } catch (error) {
      throw serverProblem(endpoint, signal.aborted ? signal.reason : serverErrorIn(error), model);
    }
  }
}

/** The client adds the headers that this variable names, unless each is unset by name. */
function withoutCustomHeaders(): Record<string, null> {
  const names = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name.trim(), null]));
}
