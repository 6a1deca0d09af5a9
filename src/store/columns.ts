import { randomBytes } from 'node:crypto';
import { z } from 'zod';

/** A text column that contains JSON. */
export const jsonColumn = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((text): unknown => (typeof text === 'string' ? JSON.parse(text) : undefined), schema);

/** Rows whose `document` column is all that is read. */
export const documents = <Value>(schema: z.ZodType<Value>) =>
  z.array(z.object({ document: jsonColumn(schema) }).transform((row) => row.document));

export const nullAsAbsent = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional());

/** Short enough to type and to end a branch name. */
export const newId = (bytes = 5) => randomBytes(bytes).toString('hex');
