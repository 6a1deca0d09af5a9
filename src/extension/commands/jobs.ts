import * as vscode from 'vscode';
import { actOnJob } from '../../app/jobs/act';
import { openWorktree } from '../../app/jobs/open-worktree';
import type { Project } from '../../app/project';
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

export function jobCommands(sidebar: Sidebar) {
  const onJob = (act: (project: Project, jobId: string) => Promise<void>) =>
    sidebar.onIssue(({ project, row: { job } }) => job && act(project, job.id), 'with a job');
  return {
    cancelJob: onJob((project, jobId) => actOnJob(project, jobId, { type: 'cancel' })),
    resumeJob: onJob((project, jobId) => actOnJob(project, jobId, { type: 'resume' })),
    openWorktree: onJob(showWorktree),
  };
}
