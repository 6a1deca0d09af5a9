import { createReadStream } from 'node:fs';
import { MAX_ISSUE_CHARACTERS } from '../domain/issue';
import { badInput } from '../domain/problem';
import { isAddress } from '../forge/issues/reference';
import { readText } from '../platform/read-text';

/** A file, or standard input for `-`. */
export const openInput = (source: string) =>
  source === '-'
    ? { name: 'Standard input', bytes: process.stdin }
    : { name: source, bytes: createReadStream(source) };

/** The text of `--issue`. */
export function readIssue(source: string): Promise<string> {
  if (isAddress(source))
    throw badInput('Here --issue takes a file, or - for standard input. Save the issue’s text to a file.');
  const { name, bytes } = openInput(source);
  return readText(bytes, { name, mostBytes: MAX_ISSUE_CHARACTERS * 4, ifTooLarge: 'Shorten its logs.' });
}
