import { actOnJob } from '../../app/act-on-job';
import { viewJob } from '../../app/view-job';
import type { JobAction } from '../../domain/action';
import { drive } from '../drive';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import { EXIT, type Result } from '../result';
import { lines } from '../terminal';

interface Options extends CommonOptions {
  full?: boolean;
  needed?: boolean;
  rebase?: boolean;
  withoutTest?: boolean;
  myTest?: boolean;
  testCommand?: string;
  yes?: boolean;
}

function actionFrom({ full, needed, withoutTest, myTest, testCommand }: Options): JobAction {
  if (myTest) return { type: 'adoptTest' };
  if (withoutTest) return { type: 'overruleTest' };
  return needed ? { type: 'checkNeeded' } : { type: 'reprove', fullSuite: full, testCommand };
}

export const prove = (jobId: string, options: Options): Promise<Result> =>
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
