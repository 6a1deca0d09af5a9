import { shorten } from '../../domain/text';

const DISPUTE = /^\W*WRONG TEST[*_]*:[*_\s]*([^]+)/m;
export const MAX_DISPUTE_CHARACTERS = 1200;

/** Why the coder says that the reproduction is wrong, if its reply ends by saying so. */
export function disputeIn(reply: string): string | undefined {
  const afterCode = reply.split(/^(?:`{3,}|>{7} REPLACE)\s*$/m).at(-1) ?? '';
  const text = DISPUTE.exec(afterCode)?.[1];
  return text?.trim() ? shorten(text.trim(), MAX_DISPUTE_CHARACTERS) : undefined;
}
