import * as vscode from 'vscode';
import { deleteIssue, updateIssue } from '../../app/tracker/issues';
import { Priority } from '../../domain/issues/issue';
import type { Panel } from '../panel/panel';
import { PRIORITY_ICONS, type IssueItem } from '../sidebar/items';
import type { Sidebar } from '../sidebar/sidebar';
import { capitalised, quoted } from '../text';
import { confirm } from '../workbench';

async function setPriority({ project, row: { issue } }: IssueItem): Promise<void> {
  const choices = Priority.options.map((priority) => ({
    label: `$(${PRIORITY_ICONS[priority]}) ${capitalised(priority)}`,
    description: priority === issue.priority ? 'current' : '',
    priority,
  }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: 'Jobs run in order of priority' });
  if (choice) updateIssue(project, issue.id, { priority: choice.priority });
}

async function deleteIfConfirmed({ project, row: { issue, job } }: IssueItem): Promise<void> {
  const loss = job
    ? 'Its jobs are deleted too, with their worktrees and branches. Hunks that you accepted stay in your files.'
    : 'This cannot be undone.';
  const detail = issue.origin ? `${loss} It stays on ${issue.origin.host}, and may be listed again.` : loss;
  if (await confirm(`Delete ${quoted(issue.title)}?`, detail, 'Delete')) await deleteIssue(project, issue.id);
}

export function issueCommands(sidebar: Sidebar, panel: Panel) {
  const edit = ({ project, row: { issue } }: IssueItem) =>
    panel.compose(project, { mode: 'save', hints: [], issue });

  return {
    newIssue: async (argument: unknown) => {
      const project = await sidebar.projectFor(argument);
      if (project) panel.compose(project, { mode: 'save', hints: [] });
    },
    openIssue: sidebar.onIssue(({ project, row: { issue, job } }) => {
      if (job) panel.showJob(project, job.id);
      else panel.compose(project, { mode: issue.origin ? 'fix' : 'save', hints: [], issue });
    }),
    editIssue: sidebar.onIssue(edit),
    setPriority: sidebar.onIssue(setPriority),
    closeIssue: sidebar.onIssue(({ project, row }) =>
      updateIssue(project, row.issue.id, { status: 'closed' }),
    ),
    reopenIssue: sidebar.onIssue(({ project, row }) =>
      updateIssue(project, row.issue.id, { status: 'open' }),
    ),
    deleteIssue: sidebar.onIssue(deleteIfConfirmed),
  };
}
