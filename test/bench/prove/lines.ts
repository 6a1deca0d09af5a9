import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { badInput } from '../../../src/domain/problem';

/** A file of JSON lines, each of which must be `what`. */
export async function readLines<T>(file: string, schema: z.ZodType<T>, what: string): Promise<T[]> {
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    throw badInput(`${file} cannot be read: ${String(error)}`);
  });
  return text.split('\n').flatMap((line, index) => {
    try {
      return line.trim() ? [schema.parse(JSON.parse(line))] : [];
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
      throw badInput(`Line ${index + 1} of ${file} is not ${what}: ${cause}`);
    }
  });
}
