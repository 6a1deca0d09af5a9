import { z } from 'zod';
import type { ToolDescription } from '../chat';
import type { WrittenCall } from '../provider';
import { callsIn, jsonEnd, malformedCall, parsed, type Found } from './json-calls';

/** How a format that gives each argument a tag of its own writes them. */
interface Tagged {
  opening: RegExp;
  argument: RegExp;
  closing: RegExp;
  value(written: string): string;
}

const QWEN: Tagged = {
  opening: /<function=([^>\s]+)>\s*/y,
  argument: /<parameter=([^>\s]+)>([^]*?)<\/parameter>\s*(?=<parameter=|<\/function>|<\/tool_call>|$)/y,
  closing: /<\/function>|(?=<\/tool_call>)/y,
  value: (written) => written.replace(/^\r?\n/, '').replace(/\n$/, ''),
};
const GLM: Tagged = {
  opening: /([\w.-]+)\s*(?=<arg_key>|<\/tool_call>)/y,
  argument: /<arg_key>([^<]+)<\/arg_key>\s*<arg_value>([^]*?)<\/arg_value>\s*(?=<arg_key>|<\/tool_call>|$)/y,
  closing: /(?=<\/tool_call>)/y,
  value: (written) => written,
};
/** Mistral's `name[ARGS]{…}` and Llama's `<function=name>{…}`. */
const NAME_BEFORE_JSON = /(?:<function=([^>\s]+)>|([\w.-]+)(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?)\s*(?=\{)/y;
const NEXT_TAG = /<\/?tool_call>|<\/function>|\[TOOL_CALLS\]|<\|eo[mt]_id\|>|$/g;

const Properties = z.record(z.string(), z.unknown());

export function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Tags carry no types, so the tool's schema says whether `1` is a number or a text. */
function typed(value: string, tool: ToolDescription | undefined, key: string): unknown {
  const schema = Properties.safeParse(tool?.schema.properties).data?.[key];
  const types = JSON.stringify(schema ?? {}).replaceAll(/"items":\{[^}]*/g, '');
  if (!/"type":/.test(types) || /"type":(?:\[[^\]]*)?"string"/.test(types)) return value;
  return parsed(value.replace(/^\s*(?:True|False)\s*$/, (word) => word.toLowerCase())) ?? value;
}

const nextTag = (text: string, from: number) => matchAt(NEXT_TAG, text, from)?.index ?? text.length;

function readTagged(
  format: Tagged,
  text: string,
  start: number,
  tools: ToolDescription[],
): Found | undefined {
  const [opening, name] = matchAt(format.opening, text, start) ?? [];
  if (!opening || !name) return undefined;
  const tool = tools.find((offered) => offered.name === name);
  const entries: [string, unknown][] = [];
  let at = start + opening.length;
  for (let match; (match = matchAt(format.argument, text, at)); at += match[0].length) {
    const [, key = '', value = ''] = match;
    entries.push([key, typed(format.value(value), tool, key)]);
  }
  const closing = matchAt(format.closing, text, at);
  if (closing)
    return {
      calls: [{ name, input: JSON.stringify(Object.fromEntries(entries)) }],
      end: at + closing[0].length,
    };
  // One that was cut off must not pass for a whole call with fewer arguments.
  const end = nextTag(text, at);
  return { calls: [{ name, input: text.slice(start, end) }], end };
}

function readNamed(text: string, start: number): Found | undefined {
  const [opening, inTag, bare] = matchAt(NAME_BEFORE_JSON, text, start) ?? [];
  if (!opening) return undefined;
  const from = start + opening.length;
  const end = jsonEnd(text, from) ?? nextTag(text, from);
  return { calls: [{ name: inTag ?? bare ?? '', input: text.slice(from, end) }], end };
}

/** One JSON value, or several with only a separator between them. */
function readJsonCalls(text: string, start: number): Found | undefined {
  const calls: WrittenCall[] = [];
  let at = start;
  for (let end; (end = jsonEnd(text, at));) {
    const more = callsIn(parsed(text.slice(at, end)));
    if (!more) break;
    calls.push(...more);
    at = end + (matchAt(/[\s;,]*(?=\{)|\}*/y, text, end)?.[0].length ?? 0);
  }
  return calls.length > 0 ? { calls, end: at } : undefined;
}

/** Reads what follows an opening tag. What fits no format is still a call, which the model is told is malformed. */
export function readCall(text: string, start: number, tools: ToolDescription[]): Found {
  const found =
    readJsonCalls(text, start) ??
    readNamed(text, start) ??
    readTagged(QWEN, text, start, tools) ??
    readTagged(GLM, text, start, tools);
  if (found) return found;
  const end = nextTag(text, start);
  const body = text.slice(start, end).trim();
  return { calls: body ? [malformedCall(body)] : [], end };
}
