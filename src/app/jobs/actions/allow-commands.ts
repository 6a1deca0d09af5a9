import type { CommandsAnswer } from '../../../domain/job/action';
import type { Job } from '../../../domain/job/job';
import type { Work } from '../../../domain/job/work';
import type { Project } from '../../project';

/** The job's work once the user has answered for exactly these commands. */
export function withAnswer(
  { store }: Project,
  { work }: Job,
  commands: string[],
  answer: CommandsAnswer,
): Work {
  if (answer === 'never') return { ...work, commandsRefused: true };
  if (answer === 'always') store.runs.allow(commands);
  return { ...work, allowedCommands: [...work.allowedCommands, ...commands] };
}

/** The same for the test commands of its plan. With no answer, the step that needs them asks. */
export const withApprovedPlan = (project: Project, job: Job, answer?: CommandsAnswer): Work =>
  answer ? withAnswer(project, job, job.work.plan?.testCommands ?? [], answer) : job.work;
