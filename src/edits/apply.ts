import { type ApplyOptions, Batch } from './batch';
import { writeDrafts } from './files';
import { EditError } from './edit-error';
import { parseReply } from './reply';
import { refuseNewErrors } from './syntax';

export type ApplyResult =
  | { kind: 'applied'; paths: string[]; dropped: string[] }
  | { kind: 'unchanged' }
  | { kind: 'no-edits' }
  | { kind: 'outside-plan'; paths: string[] }
  /** `feedback` is for the model's retry. */
  | { kind: 'refused'; feedback: string; summary: string };

const LONGEST_REPLY = 1_000_000;
const MAX_EDITS = 200;
const MAX_EXPLAINED_ERRORS = 3;

function refused(errors: EditError[]): ApplyResult {
  const explained = errors
    .slice(0, MAX_EXPLAINED_ERRORS)
    .map(({ message, advice }) => `${message}\n${advice}`.trim());
  const more = errors.length - explained.length;
  const closing = `${more > 0 ? `${more} more edits failed. ` : ''}No file was changed. Send all the edits again.`;
  return {
    kind: 'refused',
    feedback: [...explained, closing].join('\n\n'),
    summary: errors[0]?.message ?? '',
  };
}

/**
 * Turns a model's reply into bytes in the worktree: all its edits, or none.
 * `text` includes whatever the reply was started with, such as an opening fence.
 */
export async function applyReply(
  reply: { text: string; finish: 'stop' | 'length' },
  options: ApplyOptions,
): Promise<ApplyResult> {
  const errors: EditError[] = [];
  const attempt = async <Result>(work: () => Result | Promise<Result>, label = '') => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof EditError)) throw error;
      errors.push(new EditError(label + error.message, error.advice));
      return undefined;
    }
  };
  const tooLong = (why: string) =>
    refused([new EditError(why, 'Write less: only the edits, and no explanation.')]);
  if (reply.finish === 'length') return tooLong('The reply was cut off at the output limit.');
  if (reply.text.length > LONGEST_REPLY)
    return tooLong(`The reply has more than ${LONGEST_REPLY} characters.`);
  const edits = (await attempt(() => parseReply(reply.text, [...options.allowed, ...options.ignored]))) ?? [];
  if (edits.length > MAX_EDITS) return tooLong(`The reply has more than ${MAX_EDITS} edits.`);

  const batch = new Batch(options);
  let found = false;
  for (const [index, edit] of edits.entries()) {
    if (await attempt(() => batch.apply(edit), edits.length > 1 ? `Block ${index + 1}: ` : '')) found = true;
  }
  const changed = [...batch.drafts.values()].filter((draft) => draft.changed);
  if (errors.length === 0 && batch.outside.size > 0)
    return { kind: 'outside-plan', paths: [...batch.outside] };
  if (errors.length === 0)
    for (const draft of changed) await attempt(() => refuseNewErrors(draft, options.outline));
  if (errors.length > 0) return refused(errors);

  const dropped = [...batch.dropped];
  if (changed.length === 0 && dropped.length > 0) {
    const advice = `Make the change in ${options.allowed.join(', ')}.`;
    return refused([
      new EditError(`The reply edits only ${dropped.join(', ')}, which the user refused.`, advice),
    ]);
  }
  if (changed.length === 0) return { kind: found ? 'unchanged' : 'no-edits' };
  await attempt(() => writeDrafts(options.root, changed));
  if (errors.length > 0) return refused(errors);
  return { kind: 'applied', paths: changed.map(({ path }) => path), dropped };
}
