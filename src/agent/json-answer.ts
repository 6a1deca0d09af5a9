import { z } from 'zod';
import { failure } from '../domain/problem';
import { shorten } from '../domain/text';
import { readJson } from '../models/structured';
import { runLoop, type LoopContext, type LoopTask } from './loop';

const AGAIN = 'Reply again with the whole JSON object, corrected.';
const WRONG_FORMAT = 'Its replies were not in the format that this step asks for.';

/** Runs the loop until the model ends with JSON that fits the schema and in which `problemWith` finds no problem. */
export async function askForJson<Value>(
  context: LoopContext,
  task: Omit<LoopTask<Value>, 'judge' | 'schema'>,
  schema: z.ZodType<Value>,
  problemWith: (value: Value) => string | undefined = () => undefined,
): Promise<Value> {
  const result = await runLoop<Value>(context, {
    ...task,
    schema: z.toJSONSchema(schema),
    judge({ reply, finish }) {
      const read =
        finish === 'length' ? { error: 'The reply was too long, and was cut off.' } : readJson(reply, schema);
      const error = 'error' in read ? read.error : problemWith(read.value);
      if ('value' in read && error === undefined) return read;
      // The validator's text is for the model. The user can read it under the step's prompts and replies.
      const summary = 'error' in read && finish !== 'length' ? WRONG_FORMAT : error;
      return { feedback: `${error ?? ''}\n\n${AGAIN}`, summary, needsForm: 'error' in read };
    },
  });
  if ('value' in result) return result.value;
  throw failure(
    `The model gave no usable answer. ${shorten(result.gaveUp, 300)} Choose another model, or resume to ask this one again.`,
    { action: 'chooseModel' },
  );
}
