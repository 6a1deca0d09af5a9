import { redact } from '../domain/redact';
import { fenced } from '../domain/text';

/** Why an edit cannot be applied. The message is one line for the user; `advice` is for the model's retry. */
export class EditError extends Error {
  constructor(
    message: string,
    readonly advice = '',
  ) {
    super(message);
  }
}

const QUOTED_LINES = 12;
const QUOTED_WIDTH = 200;

/** A bounded code block. */
export function quote(lines: readonly string[]): string {
  const shown = lines.slice(0, QUOTED_LINES).map((line) => line.slice(0, QUOTED_WIDTH));
  return fenced(shown.join('\n'));
}

/** Lines `[start, end)` of a file. It is masked first, since a part of a private key cannot be recognised as one. */
export const quoteFile = (lines: readonly string[], start: number, end: number) =>
  quote(redact(lines.join('\n')).split('\n').slice(start, end));

export const USE_SEARCH = [
  'Make this change with a block like this, under the path of the file:',
  '<<<<<<< SEARCH',
  'lines copied exactly from the file',
  '=======',
  'the lines that replace them',
  '>>>>>>> REPLACE',
].join('\n');
