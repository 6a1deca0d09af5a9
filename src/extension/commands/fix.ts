import { hintsFromEditor } from '../hints';
import type { PanelHost } from '../panel/host';
import type { Panel } from '../panel/panel';
import type { IssueItem } from '../sidebar/items';
import type { Sidebar } from '../sidebar/sidebar';

export function fixCommands(sidebar: Sidebar, panel: Panel, host: PanelHost) {
  // An input box would flatten pasted text, so a new issue is written in the panel.
  const compose = (mode: 'fix' | 'find') => async (argument: unknown) => {
    const project = await sidebar.projectFor(argument);
    if (project) panel.compose(project, { mode, hints: hintsFromEditor(host.projects, project) });
  };
  // A second click while the first is still starting its job must not start another.
  const starting = new Set<string>();
  async function fixListed({ project, row: { issue } }: IssueItem) {
    if (starting.has(issue.id)) return;
    starting.add(issue.id);
    await host.startJob(project, issue.id, []).finally(() => starting.delete(issue.id));
  }

  return {
    fixIssue: compose('fix'),
    findCode: compose('find'),
    // The open file may have nothing to do with a stored issue, so these take no hints.
    fixListedIssue: sidebar.onIssue(fixListed),
    findListedIssue: sidebar.onIssue(({ project, row: { issue } }) =>
      panel.compose(project, { mode: 'find', hints: [], issue }),
    ),
  };
}
