import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { MAX_ISSUE_CHARACTERS } from '../domain/issue';
import { badInput, problemOf } from '../domain/problem';

const MOST_BYTES = MAX_ISSUE_CHARACTERS * 4;

/** The text of `--issue`. */
export async function readIssue(source: string): Promise<string> {
  if (/^https?:\/\//i.test(source))
    throw badInput('--issue takes a file, or - for standard input. Save the issue’s text to a file.');
  const name = source === '-' ? 'Standard input' : source;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (source === '-'
      ? process.stdin
      : createReadStream(source)) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > MOST_BYTES) break;
    }
  } catch (error) {
    throw badInput(
      `${name} cannot be read (${problemOf(error).message}). Give --issue a text file, or - for standard input.`,
    );
  }
  if (size > MOST_BYTES) throw badInput(`${name} is larger than ${MOST_BYTES / 1e6} MB. Shorten its logs.`);
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes) || bytes.includes(0)) throw badInput(`${name} is not UTF-8 text. Save it as UTF-8.`);
  return new TextDecoder().decode(bytes);
}
