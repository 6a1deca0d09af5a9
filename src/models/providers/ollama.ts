import { Ollama, type ChatRequest } from 'ollama/browser';
import { z } from 'zod';
import type { InstallOptions, ListedModel } from '../../domain/catalog';
import { badInput } from '../../domain/problem';
import { argumentsOf } from '../history';
import { parametersIn } from '../profile';
import type { ChatProvider, Ending, ProviderCall, ProviderModel, WrittenCall } from '../provider';
import { authorization, type Endpoint } from '../servers';
import { serverProblem } from './problems';
import { fetchOrRefusal } from './refusal';
import { shapeOnly } from './schema';

const Details = z.object({ parameter_size: z.string().optional(), family: z.string().optional() });
const Tags = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      digest: z.string(),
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
const Part = z.object({
  message: z
    .object({
      content: z.string().default(''),
      thinking: z.string().optional(),
      tool_calls: z
        .array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) }))
        .nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  prompt_eval_duration: z.number().optional(),
  eval_count: z.number().optional(),
});
const Pulled = z.object({ total: z.number().optional(), completed: z.number().default(0) });
const Embedded = z.object({ embeddings: z.array(z.array(z.number())) });

const isCloud = (name: string, remoteHost: string | undefined) => !!remoteHost || /[:-]cloud$/.test(name);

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
    // gpt-oss cannot be told not to reason, only how much.
    const reasons = capabilities.includes('thinking') && /gpt-?oss/.test(details?.family ?? name);
    return {
      facts: {
        window: number(`${String(info?.['general.architecture'])}.context_length`),
        parameters: number('general.parameter_count') ?? parametersIn(details?.parameter_size ?? name),
        hosted: cloud,
        reasons,
        tools: capabilities.includes('tools'),
        images: capabilities.includes('vision'),
      },
      complete: (call) =>
        this.call(call.signal, name, (client) =>
          chat(client, call, {
            model: name,
            think: reasons ? 'low' : false,
            ...(call.schema && !cloud && { format: shapeOnly(call.schema) }),
          }),
        ),
    };
  }

  async has(name: string, signal: AbortSignal): Promise<boolean> {
    return (await this.digestOf(name, signal)) !== undefined;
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
    return (await this.digestOf(name, signal)) ?? '';
  }

  embed(name: string, input: string[], signal: AbortSignal): Promise<number[][]> {
    return this.call(
      signal,
      name,
      async (client) => Embedded.parse(await client.embed({ model: name, input })).embeddings,
    );
  }

  private async digestOf(name: string, signal: AbortSignal) {
    const names = [name, `${name}:latest`].map((text) => text.toLowerCase());
    return (await this.tags(signal)).find((model) => names.includes(model.name.toLowerCase()))?.digest;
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
        new Ollama({ host: endpoint.url, headers: authorization(endpoint), fetch: fetchOrRefusal(signal) }),
      );
    } catch (error) {
      throw serverProblem(endpoint, error, model);
    }
  }
}

async function chat(client: Ollama, call: ProviderCall, base: ChatRequest): Promise<Ending> {
  let prefill = call.schema ? '' : (call.prefill ?? '');
  const messages = call.messages.map((message) => ({
    role: message.role,
    content: message.text,
    ...(message.role === 'tool' && { tool_name: message.name }),
    ...(message.role === 'assistant' &&
      message.calls?.length && {
        tool_calls: message.calls.map(({ name, input }) => ({
          function: { name, arguments: argumentsOf(input) },
        })),
      }),
  }));
  const calls: WrittenCall[] = [];
  const request = {
    ...base,
    stream: true as const,
    messages: prefill ? [...messages, { role: 'assistant', content: prefill }] : messages,
    ...(call.tools?.length &&
      !call.schema && {
        tools: call.tools.map(({ name, description, schema }) => ({
          type: 'function',
          function: { name, description, parameters: schema },
        })),
      }),
    // By default the server drops whatever does not fit the window, and says nothing.
    truncate: false,
    shift: false,
    // Stop strings replace the model's own, so they are sent only when there are some.
    options: {
      num_ctx: call.window,
      num_predict: call.maxTokens,
      temperature: call.temperature ?? 0.2,
      ...(call.stop?.length && { stop: call.stop }),
    },
  };
  let thinking = false;
  try {
    for await (const raw of await client.chat(request)) {
      const part = Part.parse(raw);
      if (part.message?.thinking && !thinking) call.onWaiting('Thinking');
      thinking = !!part.message?.thinking;
      call.onText(prefill + (part.message?.content ?? ''));
      prefill = '';
      for (const {
        function: { name, arguments: input },
      } of part.message?.tool_calls ?? [])
        calls.push({ name, input: typeof input === 'string' ? input : JSON.stringify(input ?? {}) });
      if (part.done) return { ...endingOf(part), calls };
    }
  } catch (error) {
    // The server ends a reply that repeats one token without a last part.
    if (!(error instanceof Error && error.message.startsWith('Did not receive done'))) throw error;
  }
  return { finish: 'length' };
}

function endingOf(part: z.infer<typeof Part>): Ending {
  const { prompt_eval_count: tokens, prompt_eval_duration: nanoseconds } = part;
  return {
    finish: part.done_reason === 'stop' ? 'stop' : 'length',
    inputTokens: tokens,
    outputTokens: part.eval_count,
    reading: tokens && nanoseconds ? { tokens, milliseconds: nanoseconds / 1e6 } : undefined,
  };
}
