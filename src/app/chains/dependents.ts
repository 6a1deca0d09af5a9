import { nameOf } from '../../domain/stack/stack';
import { foldName } from '../../protocol/saved-chain';
import type { Project } from '../project';
import { listSchedules } from '../schedules/schedules';

/** A sentence for each schedule and unmerged stack that names the chain, and so cannot run without it. */
export function describeDependents(project: Project, name: string): string[] {
  const usesIt = ({ chain }: { chain?: string }) => chain !== undefined && foldName(chain) === foldName(name);
  const stacks = project.store.stacks
    .list(project.repository.root)
    .filter(({ status }) => status !== 'landed');
  return [
    ...listSchedules(project)
      .filter(usesIt)
      .map((schedule) => `schedule "${schedule.name}"`),
    ...stacks.filter(usesIt).map((stack) => `stack "${nameOf(stack)}"`),
  ].map((dependent) => `The ${dependent} uses this chain, and cannot run until you give it another.`);
}
