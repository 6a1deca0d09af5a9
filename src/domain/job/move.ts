import type { Chain } from '../chain/chain';
import { stepAt, type Cursor, type Stage } from './cursor';
import type { Outcome } from './outcome';

const WAITS: Partial<Record<Stage, string>> = {
  question: 'The location of the bug is unclear, so the job asks you.',
  candidates: 'The location of the bug is still unclear, so the job asks you to pick the files.',
  scope: 'The coder wants a file outside the scope, so the job asks you.',
  commands: 'The project’s commands are not allowed yet, so the job asks you.',
  permission: 'The model wants to run a command of its own, so the job asks you.',
  approval: 'No code is written until the plan is approved.',
  recheck: 'You asked for the tests to run again.',
};

/** Says in a sentence why the machine led from the job's cursor to `to`. */
export function explainMove(
  { chain, cursor: from }: { chain: Chain; cursor: Cursor },
  outcome: Outcome,
  to: Cursor,
): string {
  if (outcome.kind === 'failed') return 'The attempt failed, so the job stops here and can resume.';
  const wait = WAITS[to.stage];
  if (wait) return wait;

  if (from.stage === 'verify' && to.stage === 'strengthen')
    return 'The proof is weak, so the tester gets its gaps.';

  const step = stepAt({ chain, cursor: from });
  const target = stepAt({ chain, cursor: to });
  const place = target ? `“${target.id}”` : to.stage;
  const round = `round ${to.round} of ${to.lastRound}`;
  if (!step) {
    if (outcome.kind !== 'changes-requested') return `On to ${place}.`;
    if (from.stage === 'recheck') return `Tests failed, so back to ${place}.`;
    return `You asked for changes, so back to ${place}${to.round > from.round ? ` for ${round}` : ''}.`;
  }

  const next =
    to.candidate > from.candidate
      ? `${place} starts over with candidate ${to.candidate} of ${to.lastCandidate}`
      : `on to ${place}`;
  if (outcome.kind === 'changes-requested') {
    const cause = step.role === 'verify' ? 'Tests failed' : 'Changes were requested';
    if (to.stage === 'reproduce') return `The new test breaks another, so back to ${place}.`;
    if (to.round > from.round) return `${cause}, so back to ${place} for ${round}.`;
    if (step.loopTo === undefined) return `${cause}, but this step loops nowhere, so ${next}.`;
    return `${cause}, but round ${from.round} was the last, so ${next}.`;
  }
  if (outcome.kind === 'inconclusive') {
    return step.role === 'coder'
      ? `The coder made no usable change, so ${next}.`
      : `It came to no result, so ${next}.`;
  }
  return to.step === from.step && to.task > from.task ? `On to task ${to.task + 1}.` : `Passed, so ${next}.`;
}
