import type { OutdatedTest } from '../../domain/proof/outdated';
import { shorten } from '../../domain/text';

/** The result of a coder's work on its task. */
export type Edited = (
  | { kind: 'written'; head: string; tree: string }
  | { kind: 'outside-plan'; paths: string[] }
  | { kind: 'declined' | 'gave-up'; why: string }
) & { outdated?: OutdatedTest[]; objection?: string | undefined };

const LONGEST_REASON = 600;

export const NO_CHANGE = /^\W*NO CHANGE NEEDED\W*/m;

/** `summary` is for the user, and `feedback` for the model. */
export const MISSES = {
  unchanged: { summary: 'It returned the code unchanged.', feedback: 'Those edits leave the code as it is.' },
  'no-edits': {
    summary: 'Its reply had no edits.',
    feedback: 'You have changed no file. Make the change, or reply with NO CHANGE NEEDED and the reason.',
  },
  repeated: {
    summary: 'It repeated an earlier change.',
    feedback: 'That very change was tried before and did not do. Find another way.',
  },
  'outside-plan': {
    summary: 'It changed a test without calling it outdated.',
    feedback: 'You changed a test without calling it outdated.',
  },
};

export function declined(reply: string): Edited {
  const said = reply.replace(NO_CHANGE, '').trim();
  return { kind: 'declined', why: said && `It said: “${shorten(said, LONGEST_REASON)}”` };
}
