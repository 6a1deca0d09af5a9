import type { Message, ToolCall } from '../../domain/conversation';
import type { ToolDescription } from '../chat';
import { parsed } from './json-calls';

/** The form that most open models are trained on. */
const instructions = (tools: ToolDescription[]) =>
  [
    '# Tools',
    'You can call these tools:',
    '<tools>',
    ...tools.map(({ name, description, schema }) =>
      JSON.stringify({ name, description, parameters: schema }),
    ),
    '</tools>',
    'To call one, write its name and arguments as JSON in <tool_call></tool_call> tags, then end your reply:',
    '<tool_call>',
    '{"name": <tool name>, "arguments": <JSON object>}',
    '</tool_call>',
    'The result comes back in <tool_response> tags. Never write it yourself.',
  ].join('\n');

function callText({ name, input }: ToolCall): string {
  const written = parsed(input) === undefined ? JSON.stringify(input) : input;
  return `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": ${written}}\n</tool_call>`;
}

/** A file that contains these tags must not be able to end the result that it is part of. */
const resultText = (text: string) =>
  `<tool_response>\n${text.replaceAll('</tool_response>', '<\\/tool_response>')}\n</tool_response>`;

/** The conversation for a model that is sent no tools of its own kind. Many templates need the roles to alternate. */
export function withToolsAsText(messages: Message[], tools: ToolDescription[]): Message[] {
  const plain: Message[] = [];
  for (const [index, message] of messages.entries()) {
    const last = plain.at(-1);
    const text = message.role === 'tool' ? resultText(message.text) : message.text;
    if (message.role === 'assistant' && message.calls?.length)
      plain.push({ role: 'assistant', text: [text, ...message.calls.map(callText)].join('\n').trimStart() });
    else if (last && message.role !== 'assistant' && messages[index - 1]?.role === 'tool')
      last.text += `\n${text}`;
    else plain.push(message.role === 'tool' ? { role: 'user', text } : { ...message });
  }
  if (tools.length === 0) return plain;
  const system = plain[0]?.role === 'system' ? plain.shift()?.text : undefined;
  return [{ role: 'system', text: [system, instructions(tools)].filter(Boolean).join('\n\n') }, ...plain];
}
