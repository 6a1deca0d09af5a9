import { actOnJob } from '../app/jobs/act';
import type { Project } from '../app/project';
import type { Job } from '../domain/job/job';
import type { TestChange } from '../domain/proof/ledger';
import { coderReasonsFor } from '../domain/proof/outdated';
import { openTestChanges } from '../domain/proof/verdict';
import { actionsFor } from '../engine/machine';
import { describeTestChange } from './describe-test-change';
import { say } from './terminal';

/** While tests fail there is nothing to gain by accepting, so the user is not asked. */
const waitingIn = (job: Job): TestChange[] =>
  actionsFor(job).includes('acceptTestChanges') && job.work.proof?.result !== 'failed'
    ? openTestChanges(job.work.proof)
    : [];

function describe({ checkout, base, work }: Job, change: TestChange): Promise<string[]> {
  const reasons = coderReasonsFor(work, change).map(
    (reason) => `Outdated, in the coder’s opinion: ${reason}`,
  );
  return describeTestChange(checkout, base.commit, work.proof?.tree ?? work.head, change, reasons);
}

export const describeOpenTestChanges = async (job: Job): Promise<string[]> =>
  (await Promise.all(waitingIn(job).map((change) => describe(job, change)))).flat();

export const howToDecide = (job: Job): string[] =>
  waitingIn(job).length === 0
    ? []
    : [
        `Accept the changes to tests with: fixwright prove ${job.id} --accept-test-changes`,
        `Or keep the old tests with: fixwright prove ${job.id} --refuse-test-changes`,
      ];

/** Shows each test change and asks about it. True if the user refused one, so that the job has work to do. */
export async function askAboutTestChanges(project: Project, job: Job): Promise<boolean> {
  const refused: string[] = [];
  for (const change of waitingIn(job)) {
    for (const line of await describe(job, change)) say(line);
    const { choose } = await import('./prompts');
    const answer = await choose<'accept' | 'refuse' | 'later'>('Is this change intended?', [
      ['Accept it', 'accept'],
      ['Refuse it: restore the old version, and have the coder try again', 'refuse'],
      ['Decide later', 'later'],
    ]);
    if (answer === 'accept') await actOnJob(project, job.id, { type: 'acceptTestChanges', ids: [change.id] });
    if (answer === 'refuse') refused.push(change.id);
  }
  if (refused.length > 0) await actOnJob(project, job.id, { type: 'refuseTestChanges', ids: refused });
  return refused.length > 0;
}
