import { Ollama } from 'ollama/browser';
import { z } from 'zod';
import type { InstallOptions, ListedModel } from '../../domain/catalog';
import type { Effort } from '../../domain/model';
import { badInput } from '../../domain/problem';
import { isLoopback } from '../http';
import { machineMemory, parametersIn } from '../profile';
import type { ChatProvider, ProviderModel } from '../provider';
import { authorization, type Endpoint } from '../servers';
import { chat } from './ollama-chat';
import { serverProblem } from './problems';
import { fetchOrThrow } from './server-error';
import { shapeOnly } from './schema';

const Details = z.object({ parameter_size: z.string().optional(), family: z.string().optional() });
const Tags = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      digest: z.string(),
      size: z.number().optional(),
      remote_host: z.string().optional(),
      details: Details.optional(),
    }),
  ),
});
const Shown = z.object({
  capabilities: z.array(z.string()).default(['completion']),
  model_info: z.record(z.string(), z.unknown()).nullish(),
  details: Details.optional(),
  remote_host: z.string().optional(),
});
const Pulled = z.object({ total: z.number().optional(), completed: z.number().default(0) });
const Embedded = z.object({ embeddings: z.array(z.array(z.number())) });

const isCloud = (name: string, remoteHost: string | undefined) => !!remoteHost || /[:-]cloud$/.test(name);

/** Some models cannot stop reasoning. Told to, they write it into their answer. */
function thinkOf(kind: string, effort: Effort) {
  if (/gpt-?oss/.test(kind)) return effort === 'none' ? 'low' : effort;
  return effort !== 'none' || /thinking|\bqwen3:(?:4|30|235)b$/i.test(kind);
}

export class OllamaProvider implements ChatProvider {
  constructor(private readonly endpoint: Endpoint) {}

  async list(signal: AbortSignal): Promise<ListedModel[]> {
    const models = await this.tags(signal);
    return Promise.all(
      models.map(async ({ name, remote_host, details }) => {
        // One broken model must not hide the others.
        const shown = await this.show(name, signal).catch(() => undefined);
        return {
          name,
          use: shown?.capabilities.includes('embedding') ? 'embedding' : 'chat',
          hosted: this.endpoint.hosted || isCloud(name, remote_host),
          detail: details?.parameter_size,
        };
      }),
    );
  }

  async open(name: string, signal: AbortSignal): Promise<ProviderModel> {
    const { capabilities, model_info: info, details, remote_host } = await this.show(name, signal);
    if (!capabilities.includes('completion'))
      throw badInput(`${name} cannot chat. Choose a chat model.`, { action: 'chooseModel' });
    const number = (key: string) => z.number().positive().safeParse(info?.[key]).data;
    const cloud = isCloud(name, remote_host);
    const reasons = capabilities.includes('thinking');
    const kind = [details?.family, info?.['general.finetune'], name].join(' ');
    const isHere = !cloud && isLoopback(this.endpoint.url);
    return {
      facts: {
        window: number(`${String(info?.['general.architecture'])}.context_length`),
        parameters: number('general.parameter_count') ?? parametersIn(details?.parameter_size ?? name),
        ...(isHere && { memory: machineMemory(), bytes: (await this.tagOf(name, signal))?.size }),
        hosted: cloud,
        reasons,
        tools: capabilities.includes('tools'),
        images: capabilities.includes('vision'),
      },
      complete: (call) =>
        this.call(call.signal, name, (client) =>
          chat(client, call, {
            model: name,
            think: reasons && thinkOf(kind, call.effort),
            ...(call.schema && !cloud && { format: shapeOnly(call.schema) }),
          }),
        ),
    };
  }

  async has(name: string, signal: AbortSignal): Promise<boolean> {
    return (await this.tagOf(name, signal)) !== undefined;
  }

  install(name: string, { signal, onProgress }: InstallOptions): Promise<void> {
    return this.call(signal, undefined, async (client) => {
      for await (const part of await client.pull({ model: name, stream: true })) {
        const { total, completed } = Pulled.parse(part);
        if (total) onProgress({ label: `Downloading ${name}`, done: completed, total });
      }
    });
  }

  /** Names the weights behind an embedding model's name, which a pull may change. */
  async embeddingVersion(name: string, signal: AbortSignal): Promise<string> {
    // A chat model would return vectors too, but poor ones.
    if (!(await this.show(name, signal)).capabilities.includes('embedding'))
      throw badInput(`${name} is not an embedding model. Choose one, such as nomic-embed-text.`);
    return (await this.tagOf(name, signal))?.digest ?? '';
  }

  embed(name: string, input: string[], signal: AbortSignal): Promise<number[][]> {
    return this.call(
      signal,
      name,
      async (client) => Embedded.parse(await client.embed({ model: name, input })).embeddings,
    );
  }

  private async tagOf(name: string, signal: AbortSignal) {
    const names = [name, `${name}:latest`].map((text) => text.toLowerCase());
    return (await this.tags(signal)).find((model) => names.includes(model.name.toLowerCase()));
  }

  private tags(signal: AbortSignal) {
    return this.call(signal, undefined, async (client) => Tags.parse(await client.list()).models);
  }

  private show(model: string, signal: AbortSignal) {
    return this.call(signal, model, async (client) => Shown.parse(await client.show({ model })));
  }

  /** The client takes no signal, so each call gets a client whose fetch carries one. */
  private async call<Result>(
    signal: AbortSignal,
    model: string | undefined,
    work: (client: Ollama) => Promise<Result>,
  ): Promise<Result> {
    const { endpoint } = this;
    try {
      return await work(
        new Ollama({ host: endpoint.url, headers: authorization(endpoint), fetch: fetchOrThrow(signal) }),
      );
    } catch (error) {
      throw serverProblem(endpoint, error, model);
    }
  }
}
