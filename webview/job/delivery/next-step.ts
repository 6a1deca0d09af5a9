import { isDelivered } from '../../../src/domain/delivery';
import { openTestChanges } from '../../../src/domain/proof/verdict';
import type { ShownJob } from '../../../src/protocol/panel';
import { isStale, keepsChange } from '../proof/status';

/** What can be done with a finished change, in the groups and order of its menu. */
export const STEP_GROUPS = [
  ['reviewInEditor', 'showDiff', 'acceptAll', 'rejectAll'],
  ['rebaseAndRerun', 'rerun'],
  ['requestChanges', 'addressReview', 'ask'],
  ['commit', 'pullRequest', 'savePatch'],
] as const;
export type Step = (typeof STEP_GROUPS)[number][number];

export function possibleSteps(view: ShownJob): Record<Step, boolean> {
  const { job, actions, changes } = view;
  const hunks = changes.flatMap((change) => change.hunks);
  const canDecide =
    job.status === 'ready' && actions.includes('decide') && hunks.some(({ id }) => !job.decisions[id]);
  const canDeliver = actions.includes('deliver') && keepsChange(view);
  const rerun = isStale(view) && actions.includes('reprove') && keepsChange(view);
  return {
    acceptAll: canDecide,
    rejectAll: canDecide,
    reviewInEditor: canDecide,
    showDiff: hunks.length > 0,
    rebaseAndRerun: rerun && actions.includes('rebase'),
    rerun,
    requestChanges: actions.includes('requestChanges'),
    addressReview: actions.includes('addressReview'),
    ask: true,
    commit: canDeliver,
    pullRequest: canDeliver,
    savePatch: canDeliver,
  };
}

/** The step that gets the primary button. It is never to take a change whose proof has failed or is stale. */
export function nextStep(view: ShownJob): Step | undefined {
  const { status, work, delivery } = view.job;
  const possible = possibleSteps(view);
  const firstOf = (...steps: Step[]) => steps.find((step) => possible[step]);
  // An unfinished delivery and a changed test each have their own button, beside what explains them.
  if (delivery?.intent && possible.commit) return undefined;
  if (isStale(view)) return firstOf('rebaseAndRerun', 'rerun');
  if (openTestChanges(work.proof).length > 0) return undefined;
  if (work.proof?.result === 'failed') return keepsChange(view) ? firstOf('requestChanges') : undefined;
  if (!isDelivered(delivery))
    return firstOf('acceptAll', 'commit', ...(status === 'ready' ? (['showDiff'] as const) : []));
  if (status === 'ready') return firstOf('pullRequest');
  return delivery?.progress?.state === 'closed' ? undefined : firstOf('addressReview');
}
