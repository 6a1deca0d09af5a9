import { shorten } from '../../domain/text';

const OBJECTION = /^\W*WRONG TEST[*_]*:[*_\s]*([^]+)/m;
export const LONGEST_OBJECTION = 1200;

/** Why the coder holds the reproduction to be wrong, if its reply ends by saying so. */
export function objectionIn(reply: string): string | undefined {
  const afterCode = reply.split(/^(?:`{3,}|>{7} REPLACE)\s*$/m).at(-1) ?? '';
  const text = OBJECTION.exec(afterCode)?.[1];
  return text?.trim() ? shorten(text.trim(), LONGEST_OBJECTION) : undefined;
}
