import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface StandInModel {
  window?: number;
  /** A count, such as 7e9. Under 3e9 the model gets the small profile. */
  parameters?: number;
  /** Makes it an embedding model; a number is the width of its vectors. */
  embedding?: boolean | number;
  digest?: string;
  /** More fields for its entry in `/v1/models`. */
  listed?: object;
}

export interface StandInRequest {
  model: string;
  messages: { role: string; content: string }[];
  body;
  headers: http.IncomingHttpHeaders;
  /** Resolves when the connection ends, whichever side ends it. */
  closed: Promise<unknown>;
}

export interface StandInReply {
  text: string;
  /** `stop`, `length`, or a stop reason of the wire in use. */
  finish?: string;
  usage?: { inputTokens: number; outputTokens: number; cacheRead?: number; cacheWritten?: number };
  /** Silence before the headers. */
  delayMilliseconds?: number;
  /** Repeats the text until the client hangs up. */
  endless?: boolean;
  /** Hangs up after the text, before the reply's end. */
  drop?: boolean;
  /** Sends the text as it is, as a proxy sends its own page. */
  raw?: boolean;
  /** Sent apart from the text, as each wire sends reasoning. */
  thinking?: string;
  /** Refuses the request with this status, and the text as the message. */
  status?: number;
  retryAfterSeconds?: number;
}

export interface StandInOptions {
  models?: Record<string, StandInModel>;
  /** When given, every request must carry it. */
  key?: string;
  reply?(request: StandInRequest): string | StandInReply | Promise<string | StandInReply>;
}

const line = (value) => `${JSON.stringify(value)}\n`;
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type, value = {}) => `event: ${type}\n${data({ type, ...value })}`;

/** How each kind of server frames a streamed reply and a refusal. */
const wires = {
  '/api/chat': {
    type: 'application/x-ndjson',
    start: ({ thinking }) => (thinking ? line({ message: { content: '', thinking }, done: false }) : ''),
    text: (content) => line({ message: { role: 'assistant', content }, done: false }),
    end: ({ finish, usage }) =>
      line({
        message: { role: 'assistant', content: '' },
        done: true,
        done_reason: finish,
        prompt_eval_count: usage.inputTokens,
        eval_count: usage.outputTokens,
      }),
  },
  '/v1/chat/completions': {
    type: 'text/event-stream',
    start: ({ thinking }) => data({ choices: [{ delta: { content: null, reasoning_content: thinking } }] }),
    text: (content) => data({ choices: [{ delta: { content }, finish_reason: null }] }),
    end: ({ finish, usage }) =>
      data({ choices: [{ delta: {}, finish_reason: finish }] }) +
      data({
        choices: [],
        usage: { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens },
      }) +
      'data: [DONE]\n\n',
  },
  '/v1/messages': {
    type: 'text/event-stream',
    start: ({ thinking = '', usage }) =>
      event('message_start', {
        message: {
          content: [],
          usage: {
            input_tokens: usage.inputTokens,
            output_tokens: 1,
            cache_read_input_tokens: usage.cacheRead ?? null,
            cache_creation_input_tokens: usage.cacheWritten ?? null,
          },
        },
      }) +
      event('content_block_start', { index: 0, content_block: { type: 'thinking', thinking: '' } }) +
      event('content_block_delta', { index: 0, delta: { type: 'thinking_delta', thinking } }) +
      event('content_block_stop', { index: 0 }) +
      event('content_block_start', { index: 1, content_block: { type: 'text', text: '' } }),
    text: (text) => event('content_block_delta', { index: 1, delta: { type: 'text_delta', text } }),
    end: ({ finish, usage }) =>
      event('content_block_stop', { index: 1 }) +
      event('message_delta', {
        delta: { stop_reason: { stop: 'end_turn', length: 'max_tokens' }[finish] ?? finish },
        usage: { output_tokens: usage.outputTokens },
      }) +
      event('message_stop'),
  },
};

/** Texts that share words get similar vectors. */
function vectorOf(text: string, width: number) {
  const vector = new Array(width).fill(0.001);
  for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? [])
    vector[createHash('sha256').update(word).digest().readUInt32LE() % width] += 1;
  return vector;
}

const textOf = (content) => (Array.isArray(content) ? content.map((block) => block.text).join('') : content);

/** A model server that speaks the Ollama, OpenAI and Anthropic wires. `requests` lists the chat requests. */
export async function startModelServer({ models = { 'stand-in': {} }, key, reply }: StandInOptions = {}) {
  const requests: StandInRequest[] = [];
  const embedded: string[] = [];

  async function answer(incoming: http.IncomingMessage, response: http.ServerResponse) {
    const route = decodeURIComponent(new URL(incoming.url, 'http://localhost').pathname);
    const body = incoming.method === 'POST' ? await json(incoming) : {};
    const send = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(line(value));
    const refuse = (status, message) =>
      send({ error: route.startsWith('/api/') ? message : { type: 'error', message } }, status);
    const listed = (id) => ({
      id,
      max_input_tokens: models[id].window,
      ...models[id].listed,
      ...(id.startsWith('claude') && {
        capabilities: { structured_outputs: { supported: true }, effort: { supported: true } },
      }),
    });

    if (key && incoming.headers.authorization !== `Bearer ${key}`)
      return refuse(401, `invalid key: ${incoming.headers.authorization}`);
    if (route === '/api/tags')
      return send({
        models: Object.entries(models).map(([name, { digest = `digest-of-${name}` }]) => ({ name, digest })),
      });
    if (route === '/v1/models') return send({ data: Object.keys(models).map(listed), has_more: false });
    if (route === '/api/pull') {
      models[body.name] = {};
      return response.end(
        line({ status: 'pulling', total: 10, completed: 10 }) + line({ status: 'success' }),
      );
    }

    const name = body.model ?? route.replace('/v1/models/', '');
    const model = models[name];
    if (!model) return refuse(404, `model '${name}' not found`);
    if (route.startsWith('/v1/models/')) return send(listed(name));
    if (route === '/api/show')
      return send({
        capabilities: [model.embedding ? 'embedding' : 'completion'],
        model_info: {
          'general.architecture': 'llama',
          'general.parameter_count': model.parameters ?? 7e9,
          'llama.context_length': model.window ?? 8192,
        },
      });
    if (route === '/api/embed' || route === '/v1/embeddings') {
      embedded.push(...body.input);
      const vectors = body.input.map((text) =>
        vectorOf(text, model.embedding === true ? 64 : model.embedding),
      );
      if (route === '/api/embed') return send({ embeddings: vectors });
      return send({ data: vectors.map((embedding, index) => ({ embedding, index })) });
    }

    const messages = [...(body.system ? [{ role: 'system', content: body.system }] : []), ...body.messages];
    const request = {
      model: name,
      messages: messages.map(({ role, content }) => ({ role, content: textOf(content) })),
      body,
      headers: incoming.headers,
      closed: once(response, 'close'),
    };
    requests.push(request);
    const given = await reply(request);
    const scripted = typeof given === 'string' ? { text: given } : given;
    if (scripted.retryAfterSeconds) response.setHeader('retry-after', scripted.retryAfterSeconds);
    if (scripted.raw) return response.end(scripted.text);
    if (scripted.status) return refuse(scripted.status, scripted.text);
    await stream(response, wires[route], {
      finish: 'stop',
      usage: {
        inputTokens: Math.ceil(JSON.stringify(messages).length / 4),
        outputTokens: Math.ceil(scripted.text.length / 4),
      },
      ...scripted,
    });
  }

  const server = http.createServer((incoming, response) =>
    answer(incoming, response).catch((error) => {
      if (!response.headersSent) response.writeHead(500);
      response.end(`The stand-in failed: ${error.message}`);
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    embedded,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

async function stream(response: http.ServerResponse, wire, reply: StandInReply) {
  const hungUp = new AbortController();
  response.once('close', () => hungUp.abort());
  if (reply.delayMilliseconds) await sleep(reply.delayMilliseconds, undefined, { signal: hungUp.signal });
  response.writeHead(200, { 'content-type': wire.type }).write(wire.start(reply));
  do {
    for (const piece of reply.text.match(/[^]{1,24}/gu) ?? []) response.write(wire.text(piece));
    if (reply.endless) await sleep(1);
  } while (reply.endless && !response.destroyed);
  if (reply.drop) await sleep(20).then(() => response.destroy());
  else response.end(wire.end(reply));
}
