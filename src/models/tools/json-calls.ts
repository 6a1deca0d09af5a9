import { z } from 'zod';
import type { WrittenCall } from '../provider';

/** Calls that were read from a text, and where their markup ends. */
export interface Found {
  calls: WrittenCall[];
  end: number;
}

const Named = z.looseObject({ name: z.string() });
const Call = z.union([z.object({ function: Named }).transform((call) => call.function), Named]);
const Calls = z.union([z.array(Call).min(1), Call.transform((call) => [call])]);

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const inputOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value ?? {}));

/** Where the valid JSON object or array at `start` ends. Brackets and tags in its strings do not count. */
export function jsonEnd(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (inString && character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && '{['.includes(character)) depth++;
    else if (!inString && '}]'.includes(character)) depth--;
    if (depth === 0) return parsed(text.slice(start, at + 1)) instanceof Object ? at + 1 : undefined;
  }
  return undefined;
}

export const callsIn = (json: unknown): WrittenCall[] | undefined =>
  Calls.safeParse(json).data?.map(({ name, ...rest }) => ({
    name,
    input: inputOf('arguments' in rest ? rest.arguments : (rest.parameters ?? rest)),
  }));

/** With no tag around it, only an object with a tool's name and arguments is a call: answers are JSON too. */
export function bareCalls(json: unknown, offered: string[]): WrittenCall[] | undefined {
  const meant = Calls.safeParse(json).data?.every(
    (call) => offered.includes(call.name) && ('arguments' in call || 'parameters' in call),
  );
  return meant ? callsIn(json) : undefined;
}

/** As much as can be told of a call whose JSON is broken. */
export function malformedCall(body: string): WrittenCall {
  const name = /["']name["']\s*:\s*["']([^"'\n]+)/.exec(body)?.[1] ?? /^\w+/.exec(body)?.[0] ?? 'unknown';
  const key = /["'](?:arguments|parameters)["']\s*:\s*/.exec(body);
  if (!key) return { name, input: body };
  const rest = body.slice(key.index + key[0].length);
  const end = jsonEnd(rest, 0);
  return { name, input: end && /^[\s}\]]*$/.test(rest.slice(end)) ? rest.slice(0, end) : rest || body };
}
