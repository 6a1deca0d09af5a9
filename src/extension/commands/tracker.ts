import * as vscode from 'vscode';
import { listLabels } from '../../app/tracker/issues';
import type { Project } from '../../app/project';
import { IssueQuery, ISSUES_PER_PAGE, NO_FILTER } from '../../domain/issues/list';
import { badInput } from '../../domain/problem';
import { isAddress } from '../../forge/issues/reference';
import type { PanelHost } from '../panel/host';
import type { Panel } from '../panel/panel';
import type { Sidebar } from '../sidebar/sidebar';
import { issueFromCode } from '../tracker/code-actions';
import { askForFilter, askForSearch } from '../tracker/filter';
import { importFile } from '../tracker/import';

/** The ways in which issues come in, and are found again. */
export function trackerCommands(sidebar: Sidebar, panel: Panel, host: PanelHost) {
  const onProject = (act: (project: Project) => unknown) => async (argument: unknown) => {
    const project = await sidebar.projectFor(argument);
    if (project) await act(project);
  };

  return {
    importIssues: onProject(importFile),
    issueFromCode: (argument: unknown) => issueFromCode(argument, host, panel),
    showIssueTable: onProject((project) => {
      const query = IssueQuery.parse({
        ...sidebar.filter,
        status: 'open',
        order: 'priority',
        limit: ISSUES_PER_PAGE,
      });
      panel.open(project, { kind: 'issues', query });
    }),
    showGitHubIssues: onProject((project) => sidebar.whileBusy(sidebar.listingOf(project).turnOn())),
    hideGitHubIssues: onProject((project) => sidebar.listingOf(project).turnOff()),
    showMoreIssues: onProject((project) => sidebar.whileBusy(sidebar.listingOf(project).showMore())),
    refreshIssues: () => sidebar.refresh(undefined, true),
    async searchIssues() {
      const text = await askForSearch(sidebar.filter.text);
      if (text !== undefined) await sidebar.narrow({ ...sidebar.filter, text });
    },
    async filterIssues() {
      const labels = host.projects.all().flatMap((project) => listLabels(project));
      const filter = await askForFilter(sidebar.filter, labels);
      if (filter) await sidebar.narrow(filter);
    },
    clearIssueFilter: () => sidebar.narrow(NO_FILTER),
    openOnGitHub: sidebar.onIssue(async ({ row: { issue } }) => {
      if (!issue.origin || !isAddress(issue.origin.url)) throw badInput('This issue is only stored here.');
      await vscode.env.openExternal(vscode.Uri.parse(issue.origin.url));
    }),
  };
}
