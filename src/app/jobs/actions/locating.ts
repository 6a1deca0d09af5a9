import type { Job } from '../../../domain/job/job';
import { badInput } from '../../../domain/problem';
import { send } from '../../../engine/advance';
import { listTree } from '../../../git/trees';
import { passGate, type Handler } from './handler';

async function checkInBase(job: Job, paths: string[]): Promise<void> {
  const tree = await listTree(job.checkout, job.base.commit);
  const missing = paths.find((path) => !tree.has(path));
  if (missing)
    throw badInput(
      `${missing} is not among the files that this job started from. Pick another, or start a new job.`,
    );
}

export const answer: Handler<'answer'> = (project, job, { text }, by) => {
  const given = { question: job.work.understanding?.question?.text ?? '', text: text.trim() };
  return passGate(
    project,
    job,
    { type: 'answer' },
    { by, work: { answer: given, ...(given.text && { understanding: undefined }) } },
  );
};

export const pickFiles: Handler<'pickFiles'> = async (project, job, { paths }, by) => {
  await checkInBase(job, paths);
  const picked = paths.length > 0 && { pinned: paths, understanding: undefined };
  return passGate(project, job, { type: 'pickFiles' }, { by, work: { filesConfirmed: true, ...picked } });
};

export const relocate: Handler<'relocate'> = async ({ store }, job, { pinned, dropped }) => {
  await checkInBase(job, pinned);
  const work = { ...job.work, pinned, dropped, understanding: undefined, plan: undefined };
  return send(store, job, { type: 'relocate' }, { work });
};
