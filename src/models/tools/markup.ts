import type { ToolDescription } from '../chat';
import type { WrittenCall } from '../provider';
import { matchAt, readCall } from './formats';
import { bareCalls, parsed } from './json-calls';

export interface Answer {
  text: string;
  calls: WrittenCall[];
}

export const OPENING_TAGS = ['<tool_call>', '[TOOL_CALLS]', '<|python_tag|>', '<function='];

const CODE_BLOCK = /^[ \t]*(?<fence>`{3,}|~{3,})[^`\n]*\n[^]*?(?:^[ \t]*\k<fence>|(?![^]))/;
const QUOTATION = /`[^`\n]+`|"(?:[^"\\\n]|\\.)*"/;
const TAG = /(?<tag>(?:<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>)\s*|(?=<function=[^>\s]+>))/;
const TAG_OR_QUOTED = new RegExp([CODE_BLOCK, QUOTATION, TAG].map(({ source }) => source).join('|'), 'gm');
/** Inside a line, a tag with anything else after it is only talked about. */
const START_OF_CALL = /[{[]|<function=[^>\s]+>\s*[<{]|[\w.-]+\s*(?:[{[]|<arg_key>|<\/tool_call>)|$/y;
const CLOSING_TAGS = /(?:\s*(?:<\/function>|<\/tool_call>|<\|eo[mt]_id\|>|<\/s>))*\s*/y;
const ONE_CODE_BLOCK = /^```\w*[ \t]*\r?\n((?:(?!^```)[^])*)(?:^```)?(?![^])/m;

function taggedCalls(reply: string, tools: ToolDescription[]): Answer {
  const calls: WrittenCall[] = [];
  let text = '';
  let copied = 0;
  for (let at = 0, match; (match = matchAt(TAG_OR_QUOTED, reply, at));) {
    const start = match.index + match[0].length;
    at = Math.max(start, match.index + 1);
    if (match.groups?.tag === undefined) continue;
    const startsLine = match.index === copied || reply[match.index - 1] === '\n';
    if (!startsLine && !matchAt(START_OF_CALL, reply, start)) continue;
    const before = reply.slice(copied, match.index);
    // A model that then makes up a result would act on it.
    if (calls.length > 0 && before.includes('<tool_response>')) break;
    const found = readCall(reply, start, tools);
    calls.push(...found.calls);
    text += before;
    at = copied = Math.max(at, found.end + (matchAt(CLOSING_TAGS, reply, found.end)?.[0].length ?? 0));
  }
  if (copied === 0) return { text: reply, calls };
  return { text: (text + reply.slice(copied).replace(/<tool_response>[^]*/, '')).trim(), calls };
}

/** Takes the tool calls out of a reply's text, in any of the forms that models are trained to write. */
export function takeCalls(reply: string, tools: ToolDescription[]): Answer {
  const whole = reply.trim();
  const block = whole.startsWith('```') ? ONE_CODE_BLOCK.exec(whole) : null;
  const content = block?.index === 0 ? (block[1] ?? '').trim() : whole;
  const json = parsed(content);
  if (json !== undefined) {
    const calls = bareCalls(
      json,
      tools.map(({ name }) => name),
    );
    return calls ? { text: '', calls } : { text: reply, calls: [] };
  }
  const [, named] = /^\{\s*"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"/.exec(content) ?? [];
  if (tools.some(({ name }) => name === named)) {
    const { calls, end } = readCall(content, 0, tools);
    // What follows a call that opens the reply is a made-up result. One in a code block may be an example.
    if (end === content.length || content === whole) return { text: '', calls };
  }
  return taggedCalls(OPENING_TAGS.some((tag) => content.startsWith(tag)) ? content : reply, tools);
}
