import { createReadStream } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { NamedImage } from '../domain/image';
import { MAX_ISSUE_CHARACTERS } from '../domain/issues/issue';
import { cleanPath } from '../domain/paths';
import { badInput, problemOf, ProblemError } from '../domain/problem';
import { isAddress } from '../forge/issues/reference';
import { readImage } from '../platform/read-image';
import { readText } from '../platform/read-text';

/** A file, or standard input for `-`. */
export const openInput = (source: string) =>
  source === '-'
    ? { name: 'Standard input', bytes: process.stdin }
    : { name: source, location: source, bytes: createReadStream(source) };

/** The text of `--issue`. */
export function readIssue(source: string): Promise<string> {
  if (isAddress(source))
    throw badInput('Here --issue takes a file, or - for standard input. Save the issue’s text to a file.');
  const { name, bytes } = openInput(source);
  return readText(bytes, { name, maxBytes: MAX_ISSUE_CHARACTERS * 4, ifTooLarge: 'Shorten its logs.' });
}

/** A file of `--image`. */
export async function readImageFile(file: string): Promise<NamedImage> {
  try {
    const image = await readImage(createReadStream(file), file, 'Crop it, or save it as PNG or JPEG.');
    return { ...image, name: path.basename(file) };
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    throw badInput(`${file} cannot be read (${problemOf(error).message}). Name an image file.`);
  }
}

/** The issue's own file, as the index would name it. It matches the issue better than any code does. */
export async function ownFile(source: string, root: string): Promise<string[]> {
  const file = await realpath(source).catch(() => undefined);
  const name = file && cleanPath(path.relative(await realpath(root), file));
  return name ? [name] : [];
}
