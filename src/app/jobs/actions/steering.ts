import { patternOf } from '../../../domain/job/permission';
import { badInput } from '../../../domain/problem';
import type { Project } from '../../project';
import { passGate, type Handler } from './handler';

const LONGEST_INSTRUCTION = 8000;

export const permit: Handler<'permit'> = (project, job, { allow }, by) => {
  const { commandRequest: request, allowedPatterns, isUnattended } = job.work;
  const pattern = allow === 'pattern' && request ? patternOf(request) : undefined;
  if (allow === 'pattern' && !pattern) throw badInput('This command can only be allowed by itself.');
  const answer = allow === 'once' || allow === 'pattern' ? ('allowed' as const) : ('refused' as const);
  const work = {
    commandRequest: request && { ...request, answer },
    allowedPatterns: pattern ? [...allowedPatterns, pattern] : allowedPatterns,
    isUnattended: isUnattended || allow === 'unattended',
  };
  return passGate(project, job, { type: 'permit' }, { by, work });
};

/** Kept beside the job, since a change to the job itself would void the attempt that is running. */
export const instruct: Handler<'instruct'> = ({ store }, job, { instruction }) => {
  if (instruction.length > LONGEST_INSTRUCTION)
    throw badInput(`An instruction has ${LONGEST_INSTRUCTION} characters at most. Shorten it.`);
  return store.transaction(() => {
    if (store.jobs.get(job.id).revision !== job.revision) return undefined;
    store.instructions.add(job.id, instruction);
    return job;
  });
};

export function withdrawInstruction({ store, engine }: Project, jobId: string, id: number): void {
  store.instructions.withdraw(jobId, id);
  engine.changed();
}
