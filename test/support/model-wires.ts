import { randomBytes } from 'node:crypto';

export const line = (value) => `${JSON.stringify(value)}\n`;
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type, value = {}) => `event: ${type}\n${data({ type, ...value })}`;

export const piecesOf = (text: string) => text.match(/[^]{1,24}/gu) ?? [];
export const jsonOf = (input) => (typeof input === 'string' ? input : JSON.stringify(input));
const idOf = (call, prefix) => call.id ?? `${prefix}_${randomBytes(12).toString('hex')}`;

/** Ollama sends arguments as an object. Malformed ones stay a string, as some gateways pass them on. */
function objectOf(input) {
  try {
    return JSON.parse(jsonOf(input));
  } catch {
    return input;
  }
}

const textOf = (content) =>
  Array.isArray(content) ? content.map((block) => block.text ?? '').join('') : (content ?? '');
const said = (role, content, calls = []) => ({
  role,
  content: textOf(content),
  ...(calls.length > 0 && { calls }),
});
const chatMessages = ({ messages }) =>
  messages.map(({ role, content, tool_calls = [] }) =>
    said(
      role,
      content,
      tool_calls.map((call) => ({ name: call.function.name, input: jsonOf(call.function.arguments) })),
    ),
  );

const ollama = {
  type: 'application/x-ndjson',
  messages: chatMessages,
  start: ({ thinking }) => (thinking ? line({ message: { content: '', thinking }, done: false }) : ''),
  text: (content) => line({ message: { role: 'assistant', content }, done: false }),
  fault: (error) => line({ error }),
  end: ({ finish, usage, calls }) =>
    calls
      .map(({ id, name, input }) =>
        line({
          message: { content: '', tool_calls: [{ id, function: { name, arguments: objectOf(input) } }] },
          done: false,
        }),
      )
      .join('') +
    line({
      message: { role: 'assistant', content: '' },
      done: true,
      done_reason: finish,
      prompt_eval_count: usage.inputTokens,
      eval_count: usage.outputTokens,
    }),
};

const delta = (value) => data({ choices: [{ delta: value, finish_reason: null }] });
const completions = {
  type: 'text/event-stream',
  messages: chatMessages,
  start: ({ thinking, deltas = [] }) =>
    [{ content: null, reasoning_content: thinking }, ...deltas].map(delta).join(''),
  text: (content) => delta({ content }),
  fault: (message) => data({ error: { message, type: 'server_error' } }),
  end: ({ finish, usage, calls }) =>
    calls
      .flatMap((call, index) => [
        { index, id: idOf(call, 'call'), type: 'function', function: { name: call.name, arguments: '' } },
        ...piecesOf(jsonOf(call.input)).map((piece) => ({ index, function: { arguments: piece } })),
      ])
      .map((part) => delta({ tool_calls: [part] }))
      .join('') +
    data({
      choices: [{ delta: {}, finish_reason: finish === 'stop' && calls.length > 0 ? 'tool_calls' : finish }],
    }) +
    data({
      choices: [],
      usage: {
        prompt_tokens: usage.inputTokens + (usage.cacheRead ?? 0),
        completion_tokens: usage.outputTokens,
        prompt_tokens_details: { cached_tokens: usage.cacheRead },
      },
    }) +
    'data: [DONE]\n\n',
};

const item = (value) =>
  event('response.output_item.added', { item: value }) + event('response.output_item.done', { item: value });
const responses = {
  type: 'text/event-stream',
  messages: ({ input }) =>
    input.reduce((messages, { type, role, content, name, arguments: text, output }) => {
      if (type === 'function_call_output') return [...messages, said('tool', output)];
      if (type !== 'function_call') return role ? [...messages, said(role, content)] : messages;
      if (messages.at(-1).role !== 'assistant') messages.push(said('assistant', ''));
      (messages.at(-1).calls ??= []).push({ name, input: text });
      return messages;
    }, []),
  start: ({ thinking }) =>
    event('response.created') +
    (thinking ? item({ type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: thinking }) : ''),
  text: (text) => event('response.output_text.delta', { delta: text }),
  fault: (message) => event('response.failed', { response: { error: { code: 'server_error', message } } }),
  end: ({ finish, usage, calls }) =>
    calls
      .map((call) =>
        item({
          type: 'function_call',
          call_id: idOf(call, 'call'),
          name: call.name,
          arguments: jsonOf(call.input),
        }),
      )
      .join('') +
    event(finish === 'stop' ? 'response.completed' : 'response.incomplete', {
      response: {
        incomplete_details: finish === 'stop' ? null : { reason: finish },
        usage: {
          input_tokens: usage.inputTokens + (usage.cacheRead ?? 0),
          output_tokens: usage.outputTokens,
          input_tokens_details: { cached_tokens: usage.cacheRead },
        },
      },
    }),
};

const block = (index, start, deltas) =>
  event('content_block_start', { index, content_block: start }) +
  deltas.map((value) => event('content_block_delta', { index, delta: value })).join('') +
  event('content_block_stop', { index });
const anthropic = {
  type: 'text/event-stream',
  messages: ({ system, messages }) => [
    ...(system ? [said('system', system)] : []),
    ...messages.flatMap(({ role, content }) => {
      const blocks = (type) => (Array.isArray(content) ? content.filter((one) => one.type === type) : []);
      const results = blocks('tool_result').map((result) => said('tool', result.content));
      const calls = blocks('tool_use').map(({ name, input }) => ({ name, input: jsonOf(input) }));
      return results.length > 0 && !textOf(content) ? results : [...results, said(role, content, calls)];
    }),
  ],
  start: ({ thinking, usage }) =>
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
    (thinking
      ? block(0, { type: 'thinking', thinking: '' }, [
          { type: 'thinking_delta', thinking },
          { type: 'signature_delta', signature: 'signed' },
        ])
      : '') +
    event('content_block_start', { index: thinking ? 1 : 0, content_block: { type: 'text', text: '' } }),
  text: (text, { thinking }) =>
    event('content_block_delta', { index: thinking ? 1 : 0, delta: { type: 'text_delta', text } }),
  fault: (message) => event('error', { error: { type: 'overloaded_error', message } }),
  end: ({ finish, usage, calls, thinking }) =>
    event('content_block_stop', { index: thinking ? 1 : 0 }) +
    calls
      .map((call, index) =>
        block(
          index + (thinking ? 2 : 1),
          { type: 'tool_use', id: idOf(call, 'toolu'), name: call.name, input: {} },
          piecesOf(jsonOf(call.input)).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
        ),
      )
      .join('') +
    event('message_delta', {
      delta: {
        stop_reason:
          { stop: calls.length > 0 ? 'tool_use' : 'end_turn', length: 'max_tokens' }[finish] ?? finish,
      },
      usage: { output_tokens: usage.outputTokens },
    }) +
    event('message_stop'),
};

/** How each kind of server reads a conversation and frames a streamed reply. */
export const wires = {
  '/api/chat': ollama,
  '/v1/chat/completions': completions,
  '/v1/responses': responses,
  '/v1/messages': anthropic,
};
