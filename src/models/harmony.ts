import type { Answer } from './tools/markup';

/** How a reply in gpt-oss's own format begins, when a server passes it on unread. */
export const HARMONY_STARTS = [
  '<|channel|>',
  '<|start|>',
  'analysis<|message|>',
  'assistant<|channel|>',
  'to=functions.',
];

/** Some servers drop the special tokens and leave the words between them. */
const BARE_ANALYSIS = /^analysis[^]*?assistant(?=final|commentary to=)/;
const BARE_HEADER = /^(?:final|commentary to=[\w.-]+ ?(?:json)?)/;
const MESSAGE = /([^]*?)<\|message\|>([^]*?)(?:<\|(?:end|call|return)\|>|(?=<\|(?:start|channel)\|>)|$)/gy;

function messagesOf(text: string): string[][] | undefined {
  if (HARMONY_STARTS.some((start) => text.startsWith(start)))
    return [...text.matchAll(MESSAGE)].map((match) => match.slice(1));
  const [analysis] = BARE_ANALYSIS.exec(text) ?? [];
  if (!analysis) return undefined;
  const last = text.slice(analysis.length);
  const [header = ''] = BARE_HEADER.exec(last) ?? [];
  return [[header.replace(/json$/, ''), last.slice(header.length)]];
}

/** The final answer and the calls of a reply in that format, without its analysis. Undefined for any other reply. */
export function readHarmony(reply: string): Answer | undefined {
  const messages = messagesOf(reply.trimStart());
  if (!messages) return undefined;
  const answer: Answer = { text: '', calls: [] };
  for (const [header = '', body = ''] of messages) {
    const name = /to=(?:functions\.)?([\w.-]+)/.exec(header)?.[1];
    if (name) answer.calls.push({ name, input: body.trim() });
    else if (header.includes('final')) answer.text = body;
  }
  return answer;
}
