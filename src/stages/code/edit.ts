import { startOf } from '../../domain/candidate';
import type { Task } from '../../domain/plan';
import { scopeOf } from '../../domain/tasks';
import { shorten } from '../../domain/text';
import { applyReply } from '../../edits/apply';
import { treeOf } from '../../git/commits';
import type { Sources } from '../shared/sources';
import { conversingWriter } from '../shared/writer';
import type { StageContext } from '../stage';
import template from './code.md';
import { objectionIn } from './objection';
import { payloadFor } from './payload';
import { resamplingWriter } from './resampling';

export type Edited =
  | { kind: 'written'; head: string; tree: string; reply: string }
  | { kind: 'outside-plan'; paths: string[] }
  | { kind: 'declined' | 'gave-up'; why: string; reply?: string };

const NO_CHANGE = /^\W*NO CHANGE NEEDED\W*/m;
const LONGEST_REASON = 600;
const MISSES = {
  unchanged: { summary: 'It returned the code unchanged.', feedback: 'Those edits leave the code as it is.' },
  'no-edits': {
    summary: 'Its reply held no edits.',
    feedback: 'The reply holds no edits in the form asked for.',
  },
  cheat: {
    summary: 'It hard-coded the issue’s example.',
    feedback: 'That only answers the example. Mend the cause.',
  },
  repeated: {
    summary: 'It repeated an earlier change.',
    feedback: 'That very change was tried before and did not do. Find another way.',
  },
};

export const declined = (reply: string): Edited => ({
  kind: 'declined',
  why: reply.trim() && `It said: “${shorten(reply.trim(), LONGEST_REASON)}”`,
  reply,
});

/** Asks for edits to `sources` until they apply, the model declines or repeats itself, or its tries run out. */
export async function edit(
  context: StageContext,
  sources: Sources,
  task: Task,
  mayRunTests: boolean,
): Promise<Edited> {
  const { job, root, model, worktree, codebase, notice } = context;
  const resampling = model.profile.small ? await resamplingWriter(context, sources, task) : undefined;
  const writer =
    resampling ??
    conversingWriter(context, sources, {
      template,
      label: 'Writing the change',
      ...(await payloadFor(context, sources, task, mayRunTests)),
    });
  let miss: { reply: string; feedback: string; summary: string } | undefined;

  for (let tried = 1; tried <= model.profile.tries; tried++) {
    const reply = await writer.write(miss);
    if (!resampling && reply.text === miss?.reply) break;
    const result = await applyReply(reply, {
      root: worktree.folder,
      format: model.profile.editFormat,
      allowed: scopeOf(job.work),
      ignored: [...job.work.blocked, ...(job.work.reproduction?.paths ?? [])],
      defaultPath: resampling || task.files.length === 1 ? task.files[0]?.path : undefined,
      shown: writer.shown(),
      outline: (path, text) => codebase.outline(path, text),
    });
    if (result.kind === 'outside-plan') return result;
    const standsByChange = sources.commit !== startOf(job) && objectionIn(reply.text) !== undefined;
    if (result.kind === 'no-edits' && (standsByChange || NO_CHANGE.test(reply.text)))
      return declined(reply.text.replace(NO_CHANGE, ''));
    model.markEdit(result.kind === 'applied' || result.kind === 'unchanged' ? result.kind : 'malformed');
    const cheats = writer.cheats?.(reply.text) ?? false;
    if (result.kind === 'applied') {
      for (const path of result.dropped)
        notice(`A write to ${path} was blocked: the coder may not change it.`);
      const head = await worktree.commit(result.paths, task.title);
      const tree = await treeOf(root, head);
      if (!cheats && !job.work.tried.includes(tree))
        return { kind: 'written', head, tree, reply: reply.text };
      await worktree.restore(sources.commit);
    }
    const dropped = cheats ? 'cheat' : 'repeated';
    const cause =
      result.kind === 'refused' ? result : MISSES[result.kind === 'applied' ? dropped : result.kind];
    miss = { reply: reply.text, feedback: cause.feedback, summary: cause.summary };
    notice(`Try ${tried} was dropped. ${miss.summary}`);
  }
  return { kind: 'gave-up', why: miss?.summary ?? '' };
}
