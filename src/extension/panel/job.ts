import * as vscode from 'vscode';
import { actOnJob } from '../../app/act-on-job';
import { listCalls, viewJob } from '../../app/view-job';
import { ShownJob } from '../../domain/panel';
import type { Presenter, Visit } from './presenter';
import type { RouteOf } from './route';

async function confirmDiscard(): Promise<boolean> {
  const detail =
    'Its worktree, its branch and the changes that you have not accepted are removed. The issue and your files stay as they are.';
  return (
    (await vscode.window.showWarningMessage('Discard this job?', { modal: true, detail }, 'Discard')) !==
    undefined
  );
}

export function presentJob(visit: Visit, { jobId }: RouteOf<'job'>): Presenter {
  const { project, host } = visit;
  const redraw = () => visit.redraw();
  project.events.on('changed', redraw);
  visit.ended.addEventListener('abort', () => project.events.off('changed', redraw));

  return {
    draw: async () => ({
      kind: 'job',
      repository: project.repository.name,
      view: ShownJob.parse(await viewJob(project, jobId)),
    }),
    handlers: {
      async act(action) {
        if (action.type === 'discard' && !(await confirmDiscard())) return;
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
      showHunk: ({ hunkId }) => host.hunks.show(project, jobId, hunkId),
      showAllFiles: () => host.hunks.showAllFiles(project, jobId),
      decide: ({ hunkIds, decision }) => host.hunks.decide(project, jobId, hunkIds, decision),
      openWorktree: () => host.openWorktree(project, jobId),
    },
  };
}
