import { nameOf, titleOf } from '../../domain/stack/stack';
import {
  STACK_STATE_NAMES,
  type EntryView,
  type StackMergePreview,
  type StackView,
} from '../../protocol/stack-view';
import type { Result } from '../result';
import { lines } from '../terminal';

function describeEntry(entry: EntryView, index: number): string[] {
  const { kind, state, run, job, reason } = entry;
  const files = run?.files ?? [];
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0);
  const facts = [
    run?.branch,
    job && `job ${job.id}`,
    files.length > 0 && `+${sum('added')} -${sum('removed')}`,
    job?.proofIsStale ? 'stale proof' : job?.proof,
  ];
  const details = [
    facts.filter(Boolean).join(', '),
    reason,
    entry.isTooLarge && 'Too large to review easily. Consider going back and splitting it.',
    entry.isEditedByHand && 'Edited by hand after its proof.',
    entry.isAhead && `Later tasks lack its newest change. Run them again with --from ${index + 1}.`,
  ];
  return [
    `${String(index + 1).padStart(2)}  ${state.padEnd(8)} ${kind === 'pause' ? 'Pause: ' : ''}${titleOf(entry)}`,
    ...details.flatMap((detail) => (detail ? `${' '.repeat(13)}${detail}` : [])),
  ];
}

function nextCommands({ id, state, entries, byHand, worktree, problem }: StackView): string[] {
  const run = `fixwright stack run ${id}`;
  if (problem) return [problem.message, `To continue, run: ${run}`];
  if (byHand) return [`Work by hand in ${worktree}`, `Then run: ${run}`];
  if (state === 'ready') return [`Merge it with: fixwright stack land ${id}`];
  const held = entries.findIndex((entry) => entry.state === 'held');
  if (held >= 0)
    return [
      ...(entries[held]?.job?.hasOpenTestChanges
        ? [`See its changes to tests with: fixwright resume ${entries[held].job.id}`]
        : []),
      `Ask for changes with: fixwright resume ${entries[held]?.job?.id ?? ''} --request-changes TEXT`,
      `Edit it by hand with: fixwright stack mend ${id} ${held + 1}`,
      `Build on it anyway with: ${run} --keep`,
      `Or redo it with: fixwright stack back ${id} ${held + 1}`,
    ];
  const job = entries.find((entry) => entry.state === 'waiting')?.job;
  if (job) return [`See what it waits for with: fixwright resume ${job.id}`, `Then run: ${run}`];
  return state === 'landed' ? [] : [`Run it with: ${run}`];
}

export function stackResult(view: StackView): Result {
  const { id, state, superseded, usage } = view;
  const entries = view.entries.map(({ kind, text, run, job, ...entry }) => ({
    kind,
    text,
    state: entry.state,
    branch: run?.branch ?? null,
    job: job?.id ?? null,
    proof: job?.proof ?? null,
    stale: job?.proofIsStale ?? false,
    files: run?.files ?? [],
    tooLarge: entry.isTooLarge,
    reason: entry.reason,
  }));
  const worktree = view.byHand ? view.worktree : null;
  return {
    json: {
      stack: id,
      name: nameOf(view),
      state,
      entries,
      superseded,
      worktree,
      usage,
      error: view.problem?.message,
    },
    text: lines([
      `${nameOf(view)} (stack ${id}): ${STACK_STATE_NAMES[state]}`,
      ...view.entries.flatMap(describeEntry),
      ...superseded.map((work) => `Superseded ${work.id}: ${work.title} (${work.branch})`),
      ...(superseded.length > 0 ? [`Get any of it back with: fixwright stack recover ${id} WORK`] : []),
      ...nextCommands(view),
    ]),
  };
}

export const describeMerge = ({ merges, obstacles, warnings }: StackMergePreview) => [
  ...merges.map(
    ({ branch, into, conflicts }) =>
      `${branch} into ${into}${conflicts.length > 0 ? `: conflicts in ${conflicts.join(', ')}` : ''}`,
  ),
  ...obstacles,
  ...warnings,
];
