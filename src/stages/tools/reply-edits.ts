import type { Turn } from '../../agent/model';
import { hasTools, type Profile } from '../../domain/model';
import { applyReply, type ApplyResult } from '../../edits/apply';
import type { ApplyOptions } from '../../edits/batch';
import { editInstructions } from '../../edits/format';
import type { StageContext } from '../stage';

export const NOTHING_KEPT = 'Nothing of that reply was kept.';

/** How to write edits in a reply, for a model that has no tools or whose profile asks for that; else empty. */
export const formatFor = (profile: Profile) =>
  profile.editFormat || !hasTools(profile) ? editInstructions(profile.editFormat ?? 'search-replace') : '';

/** Applies the edits that a reply contains as text. A weak model writes them so, whatever tools it has. */
export const applyReplyEdits = (
  { model, worktree, codebase }: StageContext,
  { reply, finish = 'length' }: Turn,
  options: Pick<ApplyOptions, 'allowed' | 'ignored' | 'defaultPath' | 'shown'>,
): Promise<ApplyResult> =>
  applyReply(
    { text: reply, finish },
    {
      ...options,
      root: worktree.folder,
      format: model.profile.editFormat ?? 'search-replace',
      outline: (path, text) => codebase.outline(path, text),
    },
  );
