import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { wires } from '../support/model-wires';

export interface Asked {
  /** The whole request, as JSON. */
  text: string;
  tools: { name: string; namespace?: string }[];
  /** What its tool calls have answered so far. */
  results: string[];
}

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const usage = { inputTokens: 1000, outputTokens: 50 };

const shared = (wire) => ({
  results: (body) => wire.messages(body).flatMap(({ role, content }) => (role === 'tool' ? content : [])),
  stream({ text = '', calls = [] }) {
    const reply = { finish: 'stop', usage, calls };
    return wire.start(reply) + wire.text(text || 'Working.', reply) + wire.end(reply);
  },
});

/** Codex reads whole items, and calls an MCP server's tools in a namespace. */
const responses = {
  results: ({ input }) =>
    input.flatMap(({ type, output }) => (type === 'function_call_output' ? JSON.stringify(output) : [])),
  stream({ text, calls = [] }, turn) {
    const message = { type: 'message', id: `msg_${turn}`, role: 'assistant', content: [] };
    const done = (item) => ({ type: 'response.output_item.done', item });
    const said = [
      { type: 'response.output_item.added', item: message },
      { type: 'response.output_text.delta', delta: text },
      done({ ...message, content: [{ type: 'output_text', text }] }),
    ];
    const called = calls.map(({ input, ...tool }) =>
      done({ type: 'function_call', call_id: `call_${turn}`, ...tool, arguments: JSON.stringify(input) }),
    );
    const tokens = { input_tokens: 1000, output_tokens: 50, total_tokens: 1050 };
    return [
      ...(text ? said : called),
      { type: 'response.completed', response: { id: `resp_${turn}`, usage: tokens } },
    ]
      .map(data)
      .join('');
  },
};

const gemini = {
  results: ({ contents }) =>
    contents.flatMap(({ parts }) =>
      parts.flatMap(({ functionResponse }) => (functionResponse ? JSON.stringify(functionResponse) : [])),
    ),
  stream({ text, calls = [] }) {
    const parts = text
      ? [{ text }]
      : calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    return data({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] });
  },
};

const WIRES = Object.entries({
  '/v1/messages': shared(wires['/v1/messages']),
  '/v1/chat/completions': shared(wires['/v1/chat/completions']),
  '/v1/responses': responses,
  ':streamGenerateContent': gemini,
});

const toolsIn = ({ tools = [] }) =>
  tools
    .flatMap(
      (tool) =>
        tool.functionDeclarations ??
        tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ??
        tool.function ??
        tool,
    )
    .map(({ name = '', namespace }) => ({ name, ...(namespace && { namespace }) }));

/** The model behind a real agent, on the wire of each of their makers. Returns its address. */
export async function startAgentsModel(reply: (asked: Asked) => { text?: string; calls?: object[] }) {
  let turn = 0;
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const [, wire] = WIRES.find(([ending]) => pathname.endsWith(ending)) ?? [];
    if (!wire || request.method !== 'POST') return response.writeHead(404).end('{}');
    const body = await json(request);
    const answer = reply({ text: JSON.stringify(body), tools: toolsIn(body), results: wire.results(body) });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(wire.stream(answer, turn++));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
