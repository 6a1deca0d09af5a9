import { actOnJob } from '../../app/act-on-job';
import { listCalls, viewJob, viewRun } from '../../app/view-job';
import { ShownJob } from '../../domain/panel';
import { deliveryHandlers } from '../delivery/handlers';
import { confirm } from '../workbench';
import { redrawOnOutsideChanges } from './outside-changes';
import type { Presenter, Visit } from './presenter';
import { ReproductionFiles } from './reproduction';
import type { RouteOf } from './route';
import { testChangeHandlers } from './test-changes';

const DISCARDING =
  'Its worktree, its branch and the changes that you have not accepted are removed. The issue and your files stay as they are, and git keeps what you changed by hand in the worktree.';

export function presentJob(visit: Visit, { jobId }: RouteOf<'job'>): Presenter {
  const { project, host } = visit;
  const redraw = () => visit.redraw();
  project.events.on('changed', redraw);
  visit.ended.addEventListener('abort', () => project.events.off('changed', redraw));
  let view: ShownJob | undefined;
  redrawOnOutsideChanges(visit, () => view?.job.work.proof !== undefined);
  const reproduction = new ReproductionFiles(visit, jobId);

  return {
    async draw() {
      view = ShownJob.parse(await viewJob(project, jobId));
      return { kind: 'job', repository: project.repository.name, view };
    },
    handlers: {
      ...deliveryHandlers(visit, jobId),
      ...testChangeHandlers(visit, jobId),
      async act(action) {
        if (action.type === 'discard' && !(await confirm('Discard this job?', DISCARDING, 'Discard'))) return;
        if (action.type === 'adoptTest') await reproduction.save();
        await actOnJob(project, jobId, action);
        if (action.type === 'discard') visit.close();
      },
      async switchModel({ attemptId }) {
        const model = await host.pickModel();
        if (!model) return;
        await actOnJob(
          project,
          jobId,
          attemptId ? { type: 'retry', attemptId, model } : { type: 'resume', model },
        );
      },
      mend: ({ remedy }) => host.mend(project, remedy, jobId),
      listCalls: ({ attemptId }) => listCalls(project, attemptId),
      viewRun: ({ runId }) => viewRun(project, jobId, runId),
      open: (place) =>
        reproduction.includes(place.path) ? reproduction.read(place.path) : visit.open(place),
      editTest: () => reproduction.edit(),
      refresh: redraw,
      showHunk: ({ hunkId }) => host.hunks.show(project, jobId, hunkId),
      showAllFiles: () => host.hunks.showAllFiles(project, jobId),
      decide: ({ hunkIds, decision }) => host.hunks.decide(project, jobId, hunkIds, decision),
      openWorktree: () => host.openWorktree(project, jobId),
    },
  };
}
