import path from 'node:path';
import { withLock } from '../../platform/lock';
import type { Stack } from '../../domain/stack/stack';
import type { StackJobs } from '../../domain/stack/steps';
import type { Repository } from '../../git/repository';
import { StackWorktree } from './worktree';
import { branchesOf, type Branch } from './branches';
import type { Store } from '../../store/store';
import type { Host, Project } from '../project';

export interface StackContext {
  host: Host;
  repository: Repository;
  stateFolder: string;
  store: Store;
}

/** Holds all that a stack has on disk. */
export const folderOf = ({ stateFolder }: StackContext, stackId: string) =>
  path.join(stateFolder, `stack-${stackId}`);

export function worktreeOf(context: StackContext, stackId: string, use: 'by-hand' | 'indexed' | 'landing') {
  const { root } = context.repository;
  const name = context.store.stacks.find(stackId)?.folderName ?? context.repository.name;
  return new StackWorktree(root, path.join(folderOf(context, stackId), `${name}-${use}`), stackId);
}

export const lockOf = (context: StackContext, stackId: string) => `${folderOf(context, stackId)}.lock`;

/** Branches and rows cannot change in one transaction, so one window at a time works on a stack's. */
export function withStack<Result>(
  project: Project,
  stackId: string,
  work: (stack: Stack) => Promise<Result>,
): Promise<Result> {
  const { stacks } = project.store;
  // The id names a file, so it must be a stored one.
  const file = lockOf(project, stacks.get(stackId).id);
  return withLock(file, undefined, () => work(stacks.get(stackId))).finally(() => project.engine.changed());
}

export function jobsOf({ store }: Project, { entries }: Stack): StackJobs {
  const jobs = entries.flatMap(({ run }) => (run?.jobId && store.jobs.find(run.jobId)) || []);
  return new Map(jobs.map((job) => [job.id, job]));
}

export const branchesOfStack = ({ checkout, base }: Stack): Promise<Map<string, Branch>> =>
  base ? branchesOf(checkout, base.stem) : Promise.resolve(new Map<string, Branch>());
