import { actOnJob } from '../../app/act-on-job';
import { viewJob } from '../../app/view-job';
import type { JobAction } from '../../domain/action';
import { badInput } from '../../domain/problem';
import { drive } from '../drive';
import { withProject } from '../project';
import { EXIT, type Result } from '../result';
import { lines } from '../terminal';
import { proveAgainst, type ChangeOptions } from './prove-change';

interface Options extends ChangeOptions {
  base?: string;
  needed?: boolean;
  rebase?: boolean;
  withoutTest?: boolean;
  myTest?: boolean;
}

function actionFrom({ full, needed, withoutTest, myTest, testCommand }: Options): JobAction {
  if (myTest) return { type: 'adoptTest' };
  if (withoutTest) return { type: 'overruleTest' };
  return needed ? { type: 'checkNeeded' } : { type: 'reprove', fullSuite: full, testCommand };
}

const proveJob = (jobId: string, options: Options): Promise<Result> =>
  withProject(options, async (project) => {
    if (options.rebase) await actOnJob(project, jobId, { type: 'rebase' });
    await actOnJob(project, jobId, actionFrom(options));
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

export function prove(jobId: string | undefined, options: Options): Promise<Result> {
  const { base, head, issue } = options;
  if (jobId === undefined && base !== undefined) return proveAgainst(base, options);
  if (jobId !== undefined && (base ?? head ?? issue) === undefined) return proveJob(jobId, options);
  throw badInput(
    'Name either a job, or the base of a change with --base REV. --head and --issue go with --base.',
  );
}
