import * as vscode from 'vscode';
import { actOnJob } from '../../app/jobs/act';
import { openWorktree } from '../../app/jobs/open-worktree';
import type { Project } from '../../app/project';
import { listIssues } from '../../app/tracker/issues';
import type { Projects } from '../projects';
import { pickIssue } from '../sidebar/pick-issue';
import type { Sidebar } from '../sidebar/sidebar';
import { openWorktreeIn } from '../workbench';

/** Lets the user try a job's change before any of it reaches their own files. */
export async function showWorktree(project: Project, jobId: string): Promise<void> {
  const folder = await openWorktree(project, jobId);
  const ways: { label: string; open(): unknown }[] = [
    { label: '$(terminal) Open in Terminal', open: () => openWorktreeIn('terminal', folder) },
    { label: '$(empty-window) Open in New Window', open: () => openWorktreeIn('window', folder) },
    { label: '$(copy) Copy Path', open: () => vscode.env.clipboard.writeText(folder) },
  ];
  await (await vscode.window.showQuickPick(ways, { title: 'Open Worktree', placeHolder: folder }))?.open();
}

/** Asks only if there is a choice. */
async function pickJob(project: Project) {
  const [only, other] = listIssues(project, { limit: 2, order: 'job' }).flatMap(({ job }) => job ?? []);
  return only && !other ? only : (await pickIssue(project, 'with a job'))?.row.job;
}

export function jobCommands(sidebar: Sidebar, projects: Projects) {
  const onJob = (act: (project: Project, jobId: string) => Promise<void>) => {
    const onRow = sidebar.onIssue(({ project, row: { job } }) => job && act(project, job.id), 'with a job');
    return async (argument: unknown) => {
      if (argument !== undefined) return onRow(argument);
      const project = await projects.pick();
      const job = project && (await pickJob(project));
      if (project && job) await act(project, job.id);
    };
  };
  return {
    cancelJob: onJob((project, jobId) => actOnJob(project, jobId, { type: 'cancel' })),
    resumeJob: onJob((project, jobId) => actOnJob(project, jobId, { type: 'resume' })),
    openWorktree: onJob(showWorktree),
  };
}
