import type { Job } from '../../domain/job/job';
import type { JobSummary } from '../../store/jobs';
import type { Project } from '../project';

export type { JobSummary };

export const getJob = ({ store }: Project, jobId: string): Job => store.jobs.get(jobId);

export const findJob = ({ store }: Project, jobId: string): Job | undefined => store.jobs.find(jobId);

/** This checkout's jobs, oldest first. */
export const listJobs = ({ store, repository }: Project): JobSummary[] =>
  store.jobs.summaries(repository.root);

export const jobsWithPullRequests = ({ store, repository }: Project): Job[] =>
  store.jobs.withPullRequests(repository.root);

export const listAttempts = ({ store }: Project, jobId: string) => store.attempts.list(jobId);

export const listInstructions = ({ store }: Project, jobId: string) => store.instructions.list(jobId);

export const listQuestions = ({ store }: Project, jobId: string) => store.questions.list(jobId);
