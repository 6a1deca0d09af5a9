import Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { ListedModel } from '../../domain/catalog';
import { isAlwaysHosted, publishedFacts } from '../prices';
import { parametersIn } from '../profile';
import type { ChatProvider, ModelFacts, ProviderModel } from '../provider';
import type { Endpoint } from '../servers';
import { readReply } from './anthropic-reply';
import { Capabilities, requestOf } from './anthropic-request';
import { serverProblem } from './problems';
import { ServerError } from './server-error';
import { clientOptions, NO_LIMIT_MILLISECONDS, serverErrorIn, unlessAbsent } from './sdk';

const Listed = z.object({
  id: z.string(),
  display_name: z.string().optional(),
  max_input_tokens: z.number().nullish(),
  max_tokens: z.number().nullish(),
  capabilities: Capabilities.catch(undefined),
});
type Listed = z.infer<typeof Listed>;

async function listAll(client: Anthropic, signal: AbortSignal): Promise<Listed[]> {
  const models: Listed[] = [];
  for await (const raw of client.models.list({ limit: 100 }, { signal })) models.push(Listed.parse(raw));
  return models;
}

/** A gateway may describe its models only in a list, or not at all. */
async function describe(client: Anthropic, name: string, signal: AbortSignal): Promise<Listed> {
  const described = await unlessAbsent(client.models.retrieve(name, {}, { signal }));
  if (described) return Listed.parse(described);
  const models = await unlessAbsent(listAll(client, signal));
  const listed = models ? models.find(({ id }) => id === name) : { id: name };
  if (!listed) throw new ServerError(404, '');
  return listed;
}

export class AnthropicProvider implements ChatProvider {
  constructor(private readonly endpoint: Endpoint) {}

  async list(signal: AbortSignal): Promise<ListedModel[]> {
    const models = await this.call(signal, undefined, (client) => unlessAbsent(listAll(client, signal)));
    return (models ?? []).map(({ id, display_name }) => ({
      name: id,
      use: 'chat',
      hosted: this.endpoint.hosted,
      detail: display_name,
    }));
  }

  async open(name: string, signal: AbortSignal): Promise<ProviderModel> {
    const listed = await this.call(signal, name, (client) => describe(client, name, signal));
    return {
      facts: await this.factsOf(listed),
      complete: (call) =>
        this.call(call.signal, name, async (client) => {
          const request = requestOf(listed.id, listed.capabilities, call);
          return readReply(name, await client.messages.create(request, { signal: call.signal }), call);
        }),
    };
  }

  private async factsOf({ id, max_input_tokens, max_tokens, capabilities }: Listed): Promise<ModelFacts> {
    const isClaude = isAlwaysHosted(id);
    const hosted = isClaude || this.endpoint.hosted;
    const { price, window } = hosted ? await publishedFacts(id, this.endpoint.url) : {};
    return {
      window: max_input_tokens ? Math.min(max_input_tokens, window ?? Infinity) : window,
      outputTokens: max_tokens ?? undefined,
      parameters: parametersIn(id),
      hosted,
      reasons: true,
      tools: true,
      toolsBesideSchema: true,
      images: capabilities?.image_input?.supported ?? isClaude,
      price,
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
      ...clientOptions(signal),
      apiKey: endpoint.key,
      authToken: null,
      baseURL: endpoint.url,
      streamIdleTimeout: NO_LIMIT_MILLISECONDS,
    });
    try {
      return await work(client);
    } catch (error) {
      throw serverProblem(endpoint, signal.aborted ? signal.reason : serverErrorIn(error), model);
    }
  }
}
