import { parse, type ParseError } from 'jsonc-parser';
import { z } from 'zod';

/** Where a JSON object may stand in a reply: all of it, a fenced block, or between the outermost braces. */
function jsonTextsIn(reply: string): string[] {
  const fenced = [...reply.matchAll(/^```[a-z]*[ \t]*\r?\n([^]*?)^```/gm)].map((match) => match[1] ?? '');
  return [reply, ...fenced.reverse(), reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1)];
}

/** Reads a model's JSON. A failure's `error` is worded for the model's next try. */
export function readJson<Value>(
  reply: string,
  schema: z.ZodType<Value>,
): { value: Value } | { error: string } {
  for (const text of jsonTextsIn(reply)) {
    const errors: ParseError[] = [];
    const json: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors.length > 0 || typeof json !== 'object') continue;
    const result = schema.safeParse(json);
    return result.success ? { value: result.data } : { error: z.prettifyError(result.error) };
  }
  return { error: 'The reply contains no valid JSON object.' };
}
