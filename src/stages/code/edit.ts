import { startOf } from '../../domain/candidate';
import type { Work } from '../../domain/job';
import { protectedPaths, withOutdated, writablePaths, type OutdatedTest } from '../../domain/outdated';
import type { Task } from '../../domain/plan';
import { scopeOf } from '../../domain/tasks';
import { shorten } from '../../domain/text';
import { applyReply, type ApplyResult } from '../../edits/apply';
import { treeOf } from '../../git/commits';
import type { Reply } from '../../models/chat';
import type { Sources } from '../shared/sources';
import type { Writer } from '../shared/writer';
import type { StageContext } from '../stage';
import type { BrokenTest } from './broken-tests';
import { objectionIn } from './objection';
import { belongsToTests, filesOf, HOW_TO_CLAIM, outdatedIn, speaksOfOutdated } from './outdated';

export type Edited = (
  | { kind: 'written'; head: string; tree: string; reply: string }
  | { kind: 'outside-plan'; paths: string[] }
  | { kind: 'declined' | 'gave-up'; why: string; reply?: string }
) & { outdated?: OutdatedTest[] };

interface EditRequest {
  task: Task;
  broken: BrokenTest[];
  writer: Writer;
  tries: number;
  /** The fix stays as it is. */
  testsOnly?: boolean;
}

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
    feedback: 'That only answers the example. Fix the cause.',
  },
  repeated: {
    summary: 'It repeated an earlier change.',
    feedback: 'That very change was tried before and did not do.',
  },
  'outside-plan': {
    summary: 'It changed a test without calling it outdated.',
    feedback: 'The reply changes a test without calling it outdated.',
  },
};

export const declined = (reply: string): Edited => ({
  kind: 'declined',
  why: reply.trim() && `It said: “${shorten(reply.trim(), LONGEST_REASON)}”`,
  reply,
});

async function apply(
  context: StageContext,
  work: Work,
  request: EditRequest,
  reply: Reply,
): Promise<ApplyResult> {
  const { model, worktree, codebase } = context;
  const { task, writer, testsOnly } = request;
  const isOneFile = writer.rewritesFunction ?? task.files.length === 1;
  const allowed = testsOnly ? work.outdatedTests.flatMap(({ files }) => files) : writablePaths(work);
  const applyWithout = (ignored: string[]) =>
    applyReply(reply, {
      root: worktree.folder,
      format: model.profile.editFormat,
      allowed,
      ignored: [...protectedPaths(work), ...(testsOnly ? scopeOf(work) : []), ...ignored],
      defaultPath: isOneFile && !testsOnly ? task.files[0]?.path : undefined,
      shown: writer.shown(),
      outline: (path, text) => codebase.outline(path, text),
    });
  const result = await applyWithout([]);
  if (result.kind !== 'outside-plan' || request.broken.length > 0 || !speaksOfOutdated(reply.text))
    return result;
  // A test is outdated only once a run has shown that it breaks, so the fix goes ahead without that edit.
  return applyWithout(result.paths.filter(belongsToTests));
}

/** Asks for edits to `sources` until they apply, the model declines or repeats itself, or its tries run out. */
export async function edit(context: StageContext, sources: Sources, request: EditRequest): Promise<Edited> {
  const { job, root, model, worktree, notice } = context;
  const { task, broken, writer } = request;
  const claimable = broken.flatMap((test) => filesOf(job.work, test));
  const outdated: OutdatedTest[] = [];
  let miss: { reply: string; feedback: string; summary: string } | undefined;

  for (let tried = 1; tried <= request.tries; tried++) {
    const reply = await writer.write(miss);
    if (!writer.rewritesFunction && reply.text === miss?.reply) break;
    outdated.push(...outdatedIn(reply.text, broken, job.work));
    const work = withOutdated(job.work, outdated);
    const result = await apply(context, work, request, reply);
    if (result.kind === 'outside-plan' && !result.paths.every((path) => claimable.includes(path)))
      return { ...result, outdated };
    const standsByChange = sources.commit !== startOf(job) && objectionIn(reply.text) !== undefined;
    const isDone = standsByChange || (NO_CHANGE.test(reply.text) && outdated.length === 0);
    if (result.kind === 'no-edits' && isDone)
      return { ...declined(reply.text.replace(NO_CHANGE, '')), outdated };
    model.markEdit(result.kind === 'applied' || result.kind === 'unchanged' ? result.kind : 'malformed');
    const cheats = writer.cheats?.(reply.text) ?? false;
    if (result.kind === 'applied') {
      for (const path of result.dropped)
        notice(`A write to ${path} was blocked: the coder may not change it.`);
      const head = await worktree.commit(result.paths, task.title);
      const tree = await treeOf(root, head);
      if (!cheats && !work.tried.includes(tree))
        return { kind: 'written', head, tree, reply: reply.text, outdated };
      await worktree.restore(sources.commit);
    }
    const dropped = cheats ? 'cheat' : 'repeated';
    const cause =
      result.kind === 'refused' ? result : MISSES[result.kind === 'applied' ? dropped : result.kind];
    const advice = claimable.length > 0 ? HOW_TO_CLAIM : cause === MISSES.repeated ? 'Find another way.' : '';
    miss = { reply: reply.text, feedback: `${cause.feedback} ${advice}`.trim(), summary: cause.summary };
    notice(`Try ${tried} was dropped. ${miss.summary}`);
  }
  return { kind: 'gave-up', why: miss?.summary ?? '', outdated };
}
