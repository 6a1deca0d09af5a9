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
  return role === 'verify' ? afterLast('planner', 'tester', 'coder', 'verify') : steps.length;
}

const lacksCoder = ({ loopTo }: Step, steps: Step[]) =>
  loopTo !== undefined && !steps.some(({ id, role }) => role === 'coder' && id === loopTo);

/** Puts a new step where its role belongs. One that judges loops back to the first coder. */
export function withStep(steps: Step[], role: StepRole): { steps: Step[]; index: number } {
  const index = placeFor(steps, role);
  const ids = steps.map((step) => step.id);
  const id = idFor(role, ids);
  const firstCoder = steps.find((step) => step.role === 'coder')?.id ?? idFor('coder', ids);
  const added = { id, role, ...(judges(role) && { loopTo: firstCoder }) };
  // A new coder takes over the loops of one that was removed.
  const others = steps.map((step) =>
    role === 'coder' && lacksCoder(step, steps) ? { ...step, loopTo: id } : step,
  );
  return { steps: others.toSpliced(index, 0, added), index };
}

/** Loops that led to a removed coder lead to the nearest coder before them. With none, they wait for a new one. */
export function withoutStep(steps: Step[], index: number): Step[] {
  const left = steps.toSpliced(index, 1);
  return left.map((step, place) => {
    const coder = left.slice(0, place).findLast(({ role }) => role === 'coder');
    return coder && lacksCoder(step, left) ? { ...step, loopTo: coder.id } : step;
  });
}

/** Loops name their step, so with two of one name a later rename could not tell whose loops are whose. */
export const canRename = (steps: Step[], index: number, id: string) =>
  !steps.some((step, place) => place !== index && step.id === id);

/** Loops follow a coder that is renamed. */
export function withChange(steps: Step[], index: number, change: Partial<Step>): Step[] {
  const changed = steps[index];
  const isRenamed = change.id !== undefined && changed?.role === 'coder';
  return steps.map((step, place) => {
    if (place === index) return { ...step, ...change };
    return isRenamed && step.loopTo === changed.id ? { ...step, loopTo: change.id } : step;
  });
}

export const withMove = (steps: Step[], from: number, to: number): Step[] =>
  steps.toSpliced(from, 1).toSpliced(to, 0, ...steps.slice(from, from + 1));
