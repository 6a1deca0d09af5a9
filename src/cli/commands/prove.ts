import { getJob } from '../../app/jobs/read';
import { actOnJob } from '../../app/jobs/act';
import { viewJob } from '../../app/jobs/view';
import { writeMissingTests } from '../../app/prove/write-missing-tests';
import type { JobAction } from '../../domain/job/action';
import { MISSING_TESTS_CHAIN } from '../../domain/chain/chain';
import type { Job } from '../../domain/job/job';
import type { ModelName } from '../../domain/model';
import { badInput } from '../../domain/problem';
import { openTestChanges } from '../../domain/proof/verdict';
import { drive } from '../drive';
import { prepareModels } from '../job-models';
import { withProject } from '../project';
import { EXIT, type Result } from '../result';
import { lines, say } from '../terminal';
import { proveAgainst, type ChangeOptions } from './prove-change';

interface Options extends ChangeOptions {
  base?: string;
  needed?: boolean;
  rebase?: boolean;
  withoutTest?: boolean;
  myTest?: boolean;
  refuseTestChanges?: boolean;
  writeTests?: boolean;
  model?: ModelName;
}

function actionFrom(options: Options, { work }: Job): JobAction {
  const { full, needed, withoutTest, myTest, testCommand, acceptTestChanges, refuseTestChanges } = options;
  if (acceptTestChanges ?? refuseTestChanges) {
    if (full ?? needed ?? withoutTest ?? myTest ?? testCommand ?? options.rebase)
      throw badInput('With a job, decide on its test changes first, then use the other option by itself.');
    const ids = openTestChanges(work.proof).map(({ id }) => id);
    if (ids.length === 0) throw badInput('This job has no test changes waiting for your decision.');
    return { type: acceptTestChanges ? 'acceptTestChanges' : 'refuseTestChanges', ids };
  }
  if (myTest) return { type: 'adoptTest' };
  if (withoutTest) return { type: 'overruleTest' };
  return needed
    ? { type: 'checkNeeded' }
    : { type: 'reprove', fullSuite: full, strength: options.strength, testCommand };
}

const proveJob = (jobId: string, options: Options): Promise<Result> =>
  withProject(options, async (project) => {
    const action = actionFrom(options, getJob(project, jobId));
    if (options.rebase) await actOnJob(project, jobId, { type: 'rebase' });
    await actOnJob(project, jobId, action);
    const result = await drive(project, jobId, options.yes ?? false);
    const { job, changes } = await viewJob(project, jobId);
    const { proof, unneeded: found } = job.work;
    // The hunks are not tried if the job stops first, or if its tests no longer pass.
    const wereTried = options.needed && result.exitCode === EXIT.done && proof?.result !== 'failed';
    const ids = wereTried && found?.tree === proof?.tree ? found?.hunkIds : undefined;
    const unneeded = changes
      .flatMap(({ hunks }) => hunks.filter(({ id }) => ids?.includes(id)))
      .map(({ path, offset }) => ({ path, line: offset + 1 }));
    const rows = unneeded.map(({ path, line }) => `No test needs the hunk at ${path}:${line}.`);
    return {
      json: { ...(result.json as object), ...(ids && { unneeded }) },
      text: lines(ids && rows.length === 0 ? ['Every hunk is needed by a test.'] : rows),
      exitCode: proof?.result === 'failed' ? EXIT.failed : result.exitCode,
    };
  });

const writeTestsFor = (base: string, options: Options): Promise<Result> =>
  withProject(options, async (project) => {
    const model = await prepareModels(project.host, MISSING_TESTS_CHAIN, options);
    const job = await writeMissingTests(project, { base, model, testCommand: options.testCommand });
    say(`Job ${job.id} adds tests to your files as they are.`);
    return drive(project, job.id, options.yes ?? false);
  });

export function prove(jobId: string | undefined, options: Options): Promise<Result> {
  const { base, head, issue, writeTests } = options;
  if (jobId === undefined && base !== undefined)
    return (writeTests ? writeTestsFor : proveAgainst)(base, options);
  if (jobId !== undefined && (base ?? head ?? issue ?? writeTests) === undefined)
    return proveJob(jobId, options);
  throw badInput(
    'Name either a job, or the base of a change with --base REV. --head, --issue and --write-tests go with --base.',
  );
}
