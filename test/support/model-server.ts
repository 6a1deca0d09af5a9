import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { jsonOf, line, piecesOf, wires } from './model-wires';

export interface StandInModel {
  window?: number;
  /** A count, such as 7e9. Under 3e9 the model gets the small profile. */
  parameters?: number;
  /** Makes it an embedding model; a number is the width of its vectors. */
  embedding?: boolean | number;
  /** Unless false, it has tool calls of its own. Otherwise a request that offers tools is refused. */
  tools?: boolean;
  vision?: boolean;
  thinking?: boolean;
  /** As Anthropic lists them. */
  thinkingTypes?: Record<string, { supported: boolean }>;
  /** The size of its weights. */
  bytes?: number;
  digest?: string;
  /** More fields for its entry in `/v1/models`. */
  listed?: object;
}

export interface StandInRequest {
  model: string;
  route: string;
  /** Alike on every wire. A tool's result has the role `tool`. */
  messages: { role: string; content: string; calls?: { name: string; input: string }[] }[];
  /** The names of the tools that are offered in the wire's own way. */
  tools: string[];
  body;
  headers: http.IncomingHttpHeaders;
  /** Resolves when the connection ends, whichever side ends it. */
  closed: Promise<unknown>;
}

export interface StandInReply {
  text?: string;
  /** A string is sent as it is, so it may be malformed. */
  calls?: { name: string; input: object | string; id?: string }[];
  /** Sent as they are before the text, on the chat completions wire. */
  deltas?: object[];
  /** Ends the stream after the text with this error, as a server that is overloaded does. */
  fault?: string;
  /** Hangs up before the headers. */
  reset?: boolean;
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
  /** Answers 404 under `/v1/models`, as some gateways do. */
  unlisted?: boolean;
  reply?(request: StandInRequest): string | StandInReply | Promise<string | StandInReply>;
}

/** Texts that share words get similar vectors. */
function vectorOf(text: string, width: number) {
  const vector = new Array(width).fill(0.001);
  for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? [])
    vector[createHash('sha256').update(word).digest().readUInt32LE() % width] += 1;
  return vector;
}

/** A model server that speaks the Ollama, OpenAI and Anthropic wires. `requests` lists the chat requests. */
export async function startModelServer(options: StandInOptions = {}) {
  const { models = { 'stand-in': {} }, key, unlisted, reply } = options;
  const requests: StandInRequest[] = [];
  const embedded: string[] = [];
  const routes: string[] = [];

  async function answer(incoming: http.IncomingMessage, response: http.ServerResponse) {
    const route = decodeURIComponent(new URL(incoming.url, 'http://localhost').pathname);
    routes.push(route);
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
        capabilities: {
          structured_outputs: { supported: true },
          effort: { supported: true },
          thinking: { types: models[id].thinkingTypes ?? {} },
          image_input: { supported: models[id].vision ?? false },
        },
      }),
    });

    if (key && incoming.headers.authorization !== `Bearer ${key}`)
      return refuse(401, `invalid key: ${incoming.headers.authorization}`);
    if (unlisted && route.startsWith('/v1/models')) return refuse(404, 'Resource not found');
    if (route === '/api/tags')
      return send({
        models: Object.entries(models).map(([name, { digest = `digest-of-${name}`, bytes }]) => ({
          name,
          digest,
          size: bytes,
        })),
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
        capabilities: model.embedding
          ? ['embedding']
          : ['completion', ...['tools', 'vision', 'thinking'].filter((can) => model[can] ?? can === 'tools')],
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

    const messages = wires[route].messages(body);
    const request = {
      model: name,
      route,
      messages,
      tools: (body.tools ?? []).map((tool) => tool.name ?? tool.function.name),
      body,
      headers: incoming.headers,
      closed: once(response, 'close'),
    };
    requests.push(request);
    if (model.tools === false && request.tools.length > 0)
      return refuse(400, `${name} does not support tools`);
    const given = await reply(request);
    const scripted = { text: '', calls: [], ...(typeof given === 'string' ? { text: given } : given) };
    if (scripted.reset) return response.destroy();
    const written = scripted.text + scripted.calls.map(({ input }) => jsonOf(input)).join('');
    if (scripted.retryAfterSeconds) response.setHeader('retry-after', scripted.retryAfterSeconds);
    if (scripted.raw) return response.end(scripted.text);
    if (scripted.status) return refuse(scripted.status, scripted.text);
    await stream(response, wires[route], {
      finish: 'stop',
      usage: {
        inputTokens: Math.ceil(JSON.stringify([...messages, ...(body.tools ?? [])]).length / 4),
        outputTokens: Math.ceil(written.length / 4),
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
    /** Of every request, also those that only list models. */
    routes,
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
    for (const piece of piecesOf(reply.text)) response.write(wire.text(piece, reply));
    if (reply.endless) await sleep(1);
  } while (reply.endless && !response.destroyed);
  if (reply.drop) await sleep(20).then(() => response.destroy());
  else response.end(reply.fault ? wire.fault(reply.fault) : wire.end(reply));
}
