import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf } from '../../src/models/answer';
import { Display } from '../../src/models/display';
import { hideReasoning } from '../../src/models/reasoning';
import { withToolsAsText } from '../../src/models/tools/as-text';
import { ask, TOOLS } from './support';

const read = (text, calls = []) =>
  answerOf({ text, ending: { finish: 'stop', calls } }, ask('', { tools: TOOLS }));

function shownOf(text, size) {
  let shown = '';
  const display = new Display((delta) => (shown += delta), true);
  const take = hideReasoning(
    (delta) => display.take(delta),
    () => undefined,
  );
  for (let at = 0; at < text.length; at += size) take(text.slice(at, at + size));
  display.finish(read(text).text);
  return shown;
}

const ARGUMENTS = '{"path":"1","start":2}';
const CALL = { name: 'read', input: ARGUMENTS };
const JSON_CALL = `{"name": "read", "arguments": ${ARGUMENTS}}`;
const HERMES = `<tool_call>\n${JSON_CALL}\n</tool_call>`;
const QWEN =
  '<function=read>\n<parameter=path>\n1\n</parameter>\n<parameter=start>\n2\n</parameter>\n</function>';
const ANALYSIS = `<|channel|>analysis<|message|>I could ${HERMES}, but no.<|end|><|start|>assistant`;

const TAGGED = [
  HERMES,
  `<tool_call>${JSON_CALL}`,
  `<tool_call>${JSON_CALL}}</tool_call>`,
  `<tool_call>${JSON_CALL.slice(0, -1)}</tool_call>`,
  `<tool_call>{"name": "read", "arguments": ${JSON.stringify(ARGUMENTS)}}</tool_call>`,
  '<tool_call>{"name": "read", "path": "1", "start": 2}</tool_call>',
  `${HERMES}\n<tool_response>made up</tool_response>\n${HERMES}`,
  `<tool_call>\n${QWEN}\n</tool_call>`,
  QWEN,
  `<function=read>${ARGUMENTS}</function>`,
  `[TOOL_CALLS] [${JSON_CALL}]`,
  `[TOOL_CALLS]read[ARGS]${ARGUMENTS}`,
  `[TOOL_CALLS]read[CALL_ID]a1b2c3d4e[ARGS]${ARGUMENTS}</s>`,
  `<|python_tag|>{"type": "function", "name": "read", "parameters": ${ARGUMENTS}}<|eom_id|>`,
  '<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>1</arg_value>\n<arg_key>start</arg_key>\n<arg_value>2</arg_value>\n</tool_call>',
];

test.each([
  ...TAGGED.map((markup) => [markup, '']),
  ...TAGGED.map((markup) => [`I'll read \`it\`. ${markup}`, "I'll read `it`."]),
  [JSON_CALL, ''],
  [`${JSON_CALL}\n\nThe file is fine.`, ''],
  [`[${JSON_CALL}]`, ''],
  [`\`\`\`json\n${JSON_CALL}\n\`\`\``, ''],
  [`\`\`\`xml\n${HERMES}\n\`\`\``, ''],
  [`<think>${HERMES}</think>\n\n${HERMES}`, ''],
  [`${ANALYSIS}<|channel|>commentary to=functions.read <|constrain|>json<|message|>${ARGUMENTS}<|call|>`, ''],
  [` to=functions.read<|channel|>commentary json<|message|>${ARGUMENTS}`, ''],
])('%j is one call, which is never shown', (reply, text) => {
  expect(read(reply)).toMatchObject({ text, calls: [CALL] });
  for (const size of [1, 7, 1000]) expect(shownOf(reply, size).trim()).toBe(text);
});

test.each([
  `${HERMES}\n${HERMES}`,
  `${QWEN}${QWEN}`,
  `${JSON_CALL}\n${JSON_CALL}`,
  `[TOOL_CALLS]read[ARGS]${ARGUMENTS}[TOOL_CALLS]read[ARGS]${ARGUMENTS}`,
  `<|python_tag|>${JSON_CALL}; ${JSON_CALL}`,
])('%j is two calls', (reply) => {
  expect(read(reply)).toMatchObject({ text: '', calls: [CALL, CALL] });
});

test.each([
  [
    '<tool_call>{"name": "edit", "arguments": {"old": "say "hi""}}</tool_call>',
    'edit',
    '{"old": "say "hi""}}',
  ],
  ['<tool_call>{"name": "edit", "arguments": {"new": "cut', 'edit', '{"new": "cut'],
  ['{"name": "edit", "arguments": {"new": "cut', 'edit', '{"new": "cut'],
  ['<function=edit>\n<parameter=new>\ncut', 'edit', '<function=edit>\n<parameter=new>\ncut'],
  ['<tool_call>read(path="a")</tool_call>', 'read', 'read(path="a")'],
  ['<tool_call>{"path": "a"}</tool_call>', 'unknown', '{"path": "a"}'],
  ['<tool_call>{"name": "fly", "arguments": {}}</tool_call>', 'fly', '{}'],
])('%j is a call that can be answered', (reply, name, input) => {
  expect(read(reply)).toMatchObject({ text: '', calls: [{ name, input }] });
});

test.each([
  `Models write:\n\n\`\`\`\n${HERMES}\n\`\`\`\n\nThat is all.`,
  `\`\`\`json\n${JSON_CALL}\n\`\`\`\nThat is how a call looks.`,
  `Models write:\n~~~\n${QWEN}\n~~~`,
  `It drops \`<tool_call>${JSON_CALL}\` too.`,
  'It drops the <tool_call> tag, and <function=name> as well.',
  '{"name": "read", "summary": "A tool"}',
  '{"name": "cart", "arguments": ["a"]}',
  '```json\n{"summary": "Fix it", "files": []}\n```',
  JSON.stringify({ summary: `It drops ${HERMES}` }),
  `Here:\n${JSON.stringify({ summary: `It drops ${HERMES}` })}`,
  'The marker is <|channel|>final<|message|>.',
  'analysis shows that a < b',
  '[1]',
])('%j stays text, and is all shown', (reply) => {
  expect(read(reply)).toMatchObject({ text: reply, calls: [] });
  for (const size of [1, 7, 1000]) expect(shownOf(reply, size)).toBe(reply);
});

test.each([
  [`${ANALYSIS}<|channel|>final<|message|>Keep it.<|return|>`, 'Keep it.'],
  [`${ANALYSIS}<|channel|>final <|constrain|>json<|message|>{"a":1}`, '{"a":1}'],
  ['<|channel|>analysis<|message|>Cut off in mid', ''],
  ['[THINK]Drop it?[/THINK]Keep it.', 'Keep it.'],
  ['<|channel>thought\nDrop it?<channel|>Keep it.', 'Keep it.'],
])('of %j only the final answer counts', (reply, text) => {
  expect(read(reply)).toMatchObject({ text, calls: [] });
  for (const size of [1, 7, 1000]) expect(shownOf(reply, size)).toBe(text);
});

test('channels whose tokens a server dropped are still told apart', () => {
  expect(read('analysisDrop it?assistantfinalKeep it.').text).toBe('Keep it.');
  expect(read(`analysisLook.assistantcommentary to=functions.read json${ARGUMENTS}`).calls).toEqual([CALL]);
});

test('a tagged argument keeps its indentation and any tags in it, and takes its type from the schema', () => {
  const code = '    a = "</parameter>"\n</think>\n```\n';
  const reply = `<function=edit><parameter=new>\n${code}\n</parameter><parameter=all>True</parameter></function>`;
  expect(JSON.parse(read(reply).calls[0].input)).toEqual({ new: code, all: true });
});

test('a call that the server both read and left in the text is made once', () => {
  expect(read(HERMES, [{ ...CALL, id: 'a' }]).calls).toEqual([{ ...CALL, id: 'a' }]);
});

const pieces = fc.constantFrom(...HERMES.split(/\b/), ...TAGGED, '</think>', '"', '\\', '\n', '```', '`');
const noise = fc.array(pieces).map((parts) => parts.join(''));

test('whatever its arguments hold, a call that is written as text reads back the same', () => {
  fc.assert(
    fc.property(noise, (text) => {
      const call = { name: 'edit', input: JSON.stringify({ new: text }) };
      const [message] = withToolsAsText([{ role: 'assistant', text: 'Editing.', calls: [call] }], []);
      expect(read(message.text)).toMatchObject({ text: 'Editing.', calls: [call] });
    }),
  );
});

test('any reply can be read, and each call in it has a name', () => {
  fc.assert(fc.property(noise, (text) => read(text).calls.every(({ name }) => name !== '')));
});
