import { parse, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import type { ToolResult } from '../domain/conversation';
import { problemOf } from '../domain/problem';
import { redact } from '../domain/redact';
import { shorten } from '../domain/text';
import { EditError } from '../edits/edit-error';
import { cutMiddle } from '../models/budget';
import type { ToolDescription } from '../models/chat';
import { NeedsInput } from './needs-input';

const LONGEST_TITLE = 160;
const LONGEST_DIFF = 20_000;

/** Serves the loop and external agents alike. What `run` throws is an answer too, for the model to act on. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** What the user sees of a call, such as "Read src/cart.js". */
  title(input: Input): string;
  /** A result longer than `tokens` loses its middle. */
  run(input: Input, tokens: number): string | ToolResult | Promise<string | ToolResult>;
}

/** Ties the types of a tool's functions to its schema. */
export const defineTool = <Input>(tool: Tool<Input>): Tool => tool;

export function describeTool({ name, description, input }: Tool): ToolDescription {
  const schema = z.toJSONSchema(input, { io: 'input' });
  delete schema.$schema;
  return { name, description, schema };
}

const Fields = z.record(z.string(), z.unknown());

function fieldsOf(json: string): Record<string, unknown> | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(json.trim() || '{}', errors, { allowTrailingComma: true });
  if (errors.length > 0) return undefined;
  // Some models encode their arguments twice, and many write null for one that they leave out.
  if (typeof value === 'string') return fieldsOf(value);
  const fields = Fields.safeParse(value).data;
  return fields && Object.fromEntries(Object.entries(fields).filter(([, one]) => one !== null));
}

type Checked = { tool: Tool; input: unknown } | { error: string };

function check(tools: Tool[], { name, input }: { name: string; input: string }): Checked {
  const tool = tools.find((one) => one.name === name);
  if (!tool) {
    const known = tools.map((one) => one.name).join(', ') || 'none';
    return { error: `There is no tool named "${shorten(name, 60)}". Your tools: ${known}.` };
  }
  const takes = `${name} takes ${Object.keys(describeTool(tool).schema.properties ?? {}).join(', ')}.`;
  const fields = fieldsOf(input);
  if (!fields) return { error: `The arguments are not a valid JSON object, so nothing was done. ${takes}` };
  const { data, error } = tool.input.safeParse(fields);
  return error ? { error: `Nothing was done. ${takes}\n${z.prettifyError(error)}` } : { tool, input: data };
}

export function titleOf(tools: Tool[], call: { name: string; input: string }): string {
  const checked = check(tools, call);
  const title = 'error' in checked ? `Invalid call of ${call.name}` : checked.tool.title(checked.input);
  return shorten(redact(title).replace(/\s+/g, ' '), LONGEST_TITLE);
}

async function resultOf(checked: Checked, tokens: number, signal: AbortSignal): Promise<ToolResult> {
  if ('error' in checked) return { text: checked.error, isError: true };
  try {
    const result = await checked.tool.run(checked.input, tokens);
    return typeof result === 'string' ? { text: result } : result;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof NeedsInput) throw error;
    const text = error instanceof EditError ? `${error.message}\n${error.advice}` : problemOf(error).message;
    return { text: text.trim(), isError: true };
  }
}

/** Whatever the call, its answer is short and redacted. It throws only `NeedsInput`, or the signal's reason. */
export async function callTool(
  tools: Tool[],
  call: { name: string; input: string },
  { tokens, signal }: { tokens: number; signal: AbortSignal },
): Promise<ToolResult> {
  const { text, isError, diff } = await resultOf(check(tools, call), tokens, signal);
  return {
    text: cutMiddle(redact(text), tokens) || '(nothing)',
    ...(isError && { isError }),
    ...(diff && { diff: shorten(redact(diff), LONGEST_DIFF) }),
  };
}
