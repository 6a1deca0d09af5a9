import { judges, type Step, type StepRole } from './chain';
import { STAGE_OF_ROLE } from '../job/cursor';

/** The role's stage, numbered if that name is taken. */
export function idFor(role: StepRole, taken: unknown[]): string {
  const stage = STAGE_OF_ROLE[role];
  let id: string = stage;
  for (let count = 2; taken.includes(id); count++) id = `${stage}-${count}`;
  return id;
}

/** A chain has one planner and one tester at most. */
export const canAdd = (steps: Step[], role: StepRole) =>
  (role !== 'planner' && role !== 'tester') || !steps.some((step) => step.role === role);

function placeFor(steps: Step[], role: StepRole): number {
  const afterLast = (...roles: StepRole[]) => steps.findLastIndex((step) => roles.includes(step.role)) + 1;
  if (role === 'planner') return 0;
  if (role === 'tester') return afterLast('planner');
  if (role === 'coder') return afterLast('planner', 'tester', 'coder');
  // Tests are cheaper than a review, so they come first.
  return role === 'verify' ? afterLast('coder', 'verify') : steps.length;
}

/** Puts a new step where its role belongs. One that judges loops back to the first coder. */
export function withStep(steps: Step[], role: StepRole): { steps: Step[]; index: number } {
  const index = placeFor(steps, role);
  const id = idFor(
    role,
    steps.map((step) => step.id),
  );
  const loopTo = judges(role) ? steps.find((step) => step.role === 'coder')?.id : undefined;
  return { steps: steps.toSpliced(index, 0, { id, role, ...(loopTo && { loopTo }) }), index };
}

/** Loops that led to the removed step lead to the nearest coder before them. */
export function withoutStep(steps: Step[], index: number): Step[] {
  const left = steps.toSpliced(index, 1);
  return left.map((step, place) =>
    step.loopTo === steps[index]?.id
      ? { ...step, loopTo: left.slice(0, place).findLast(({ role }) => role === 'coder')?.id }
      : step,
  );
}

/** Loops follow a step that is renamed, unless another step has its old name too. */
export function withChange(steps: Step[], index: number, change: Partial<Step>): Step[] {
  const oldId = steps[index]?.id;
  const isRenamed = change.id !== undefined && steps.filter(({ id }) => id === oldId).length === 1;
  return steps.map((step, place) => {
    if (place === index) return { ...step, ...change };
    const follows = isRenamed && step.loopTo === oldId;
    return follows ? { ...step, loopTo: change.id } : step;
  });
}

export const withMove = (steps: Step[], from: number, to: number): Step[] =>
  steps.toSpliced(from, 1).toSpliced(to, 0, ...steps.slice(from, from + 1));
