import type { Turn } from '../../agent/model';
import { protectedPaths, writablePaths } from '../../domain/proof/outdated';
import type { Place } from '../../domain/place';
import type { Task } from '../../domain/job/plan';
import { scopeOf } from '../../domain/job/tasks';
import type { ApplyResult } from '../../edits/apply';
import { applyReplyEdits } from '../tools/reply-edits';
import type { StageContext } from '../stage';
import type { Claims } from './claims';
import { belongsToTests, claimsOutdated } from './outdated';

export interface ReplyOptions {
  task: Task;
  claims: Claims;
  shown: Place[];
  /** The fix stays as it is. */
  testsOnly?: boolean | undefined;
  /** The file of a block that names none, where the task has several. */
  defaultPath?: string | undefined;
}

/** Applies the edits that a coder wrote in its reply. */
export async function applyCodersReply(
  context: StageContext,
  turn: Turn,
  options: ReplyOptions,
): Promise<ApplyResult> {
  const { task, claims, shown, testsOnly } = options;
  const { work } = claims;
  const onlyPath = task.files.length === 1 && !testsOnly ? task.files[0]?.path : undefined;
  const applyWithout = (ignored: string[]) =>
    applyReplyEdits(context, turn, {
      allowed: testsOnly ? work.outdatedTests.flatMap(({ files }) => files) : writablePaths(work),
      ignored: [...protectedPaths(work), ...(testsOnly ? scopeOf(work) : []), ...ignored],
      defaultPath: options.defaultPath ?? onlyPath,
      shown,
    });
  let result = await applyWithout([]);
  // A test is outdated only once a run has shown that it breaks, so the fix goes ahead without that edit.
  if (result.kind === 'outside-plan' && claims.broken.length === 0 && claimsOutdated(turn.reply))
    result = await applyWithout(result.paths.filter(belongsToTests));
  for (const path of result.kind === 'applied' ? result.dropped : [])
    context.notice(`A write to ${path} was blocked: the coder may not change it.`);
  return result;
}
