import { detectChecks } from '../../../checks/detect';
import type { Job } from '../../../domain/job/job';
import type { Work } from '../../../domain/job/work';
import { badInput } from '../../../domain/problem';
import { listed } from '../../../domain/text';
import { send } from '../../../engine/advance';
import { changedPaths, commitPathsFrom } from '../../../git/changes';
import { commitTree, keepCommit, snapshotTree } from '../../../git/commits';
import { resultOfDelivery } from '../../delivery/result';
import { resultNow, type ResultTree } from '../freshness';
import { commitsAsSaved } from '../kept-tree';
import { openWorktree } from '../open-worktree';
import type { Project } from '../../project';
import { withAnswer } from './allow-commands';
import { passGate, type Handler } from './handler';

export const allowCommands: Handler<'allowCommands'> = (project, job, { allow }, by) => {
  const work = withAnswer(project, job, job.work.requestedCommands, allow);
  return passGate(project, job, { type: 'allowCommands' }, { by, work: { ...work, requestedCommands: [] } });
};

type Recheck = NonNullable<Work['recheck']>;

/** Queues a run of the tests on exactly `result`. */
export async function recheck(project: Project, job: Job, kind: Recheck['kind'], result: ResultTree) {
  const { tree, base, unmerged = [] } = result;
  if (unmerged.length > 0)
    throw badInput(
      `The change conflicts with newer commits in ${listed(unmerged)}, so it cannot be tested with them. Reject those hunks, or start a new job.`,
    );
  const commit = await commitTree(job.checkout, tree, base ?? job.delivered, 'What was kept');
  await keepCommit(job.checkout, job.id, commit);
  const work = { recheck: { kind, commit, base, wasDone: job.status === 'done' }, commandsRefused: false };
  return passGate(project, job, { type: kind === 'needed' ? 'checkNeeded' : 'reprove' }, { work });
}

export const reprove: Handler<'reprove'> = async (
  project,
  job,
  { fullSuite, strength = job.measuresStrength, testCommand = job.testCommand, delivery },
) => {
  // The user may have corrected the configuration since the last run.
  const checks = await detectChecks(job.checkout, job.base.commit, { testCommand });
  const deliveryProof = testCommand === job.testCommand ? job.work.deliveryProof : undefined;
  const asked = {
    ...job,
    testCommand,
    measuresStrength: strength,
    work: { ...job.work, checks, deliveryProof },
  };
  if (!delivery)
    return recheck(project, asked, fullSuite ? 'full-suite' : 'proof', await resultNow(project, job));
  const result = await resultOfDelivery(project, job, delivery);
  const isOtherCode = job.work.proof !== undefined && job.work.proof.tree !== result.tree;
  return recheck(project, asked, isOtherCode ? 'delivery' : 'proof', result);
};

export const checkNeeded: Handler<'checkNeeded'> = async (project, job) =>
  recheck(project, job, 'needed', await resultNow(project, job));

/** Verifies the change again with the reproduction's files as they are in `source`. */
async function judgeWith({ store }: Project, job: Job, source: string, reproduction: Work['reproduction']) {
  const { checkout, work } = job;
  const { accepted, kept } = await commitsAsSaved(job);
  const head = await commitPathsFrom(
    checkout,
    kept,
    source,
    work.reproduction?.paths ?? [],
    'Replace the test',
  );
  await keepCommit(checkout, job.id, head);
  return send(
    store,
    job,
    { type: reproduction ? 'adoptTest' : 'overruleTest' },
    {
      work: { ...work, head, reproduction, notes: [], proof: undefined, review: undefined, tried: [] },

      delivered: accepted,
      decisions: {},
    },
  );
}

export const overruleTest: Handler<'overruleTest'> = (project, job) =>
  judgeWith(project, job, job.base.commit, undefined);

export const adoptTest: Handler<'adoptTest'> = async (project, job) => {
  const { checkout, base, work } = job;
  const paths = work.reproduction?.paths ?? [];
  const folder = await openWorktree(project, job.id);
  const edited = await changedPaths(checkout, work.head, await snapshotTree(folder));
  if (!edited.some((name) => paths.includes(name))) {
    throw badInput(`The test is unchanged. Edit and save ${paths.join(', ')} in ${folder} first.`);
  }
  const source = await project.worktreeOf(job).commit(paths, 'Edit the test');
  const commit = await commitPathsFrom(checkout, base.commit, source, paths, 'Edit the test');
  await keepCommit(checkout, job.id, commit);
  return judgeWith(project, job, source, { source: 'user', commit, paths, tests: [] });
};
