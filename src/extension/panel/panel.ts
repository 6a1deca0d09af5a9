import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { textOf, type Hint, type Issue } from '../../domain/issues/issue';
import type { ComposeMode } from '../../protocol/panel';
import type { Activity } from '../../protocol/job-view';
import type { PanelHost } from './host';
import type { Route } from './route';
import { Screens } from './screens';
import { Tab } from './tab';

const VIEW_TYPE = 'fixwright.panel';

function createView(): vscode.WebviewPanel {
  const column = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
  return vscode.window.createWebviewPanel(VIEW_TYPE, 'Fixwright', column, {
    enableFindWidget: true,
    retainContextWhenHidden: true,
  });
}

/** The window's one panel. It opens on first need, and comes back after a reload. */
export class Panel implements vscode.Disposable {
  /** Absent while the tab is closed. */
  private screens: Screens | undefined;
  /** A slow model may say nothing for minutes, so a job that is opened meanwhile starts from this. */
  private readonly lastActivity = new WeakMap<Project, Activity>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly host: PanelHost,
  ) {
    this.subscriptions = [
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (view) => this.restore(view),
      }),
      host.projects.onDidOpen((project) => this.listen(project)),
      host.projects.onDidClose((project) => this.screens?.leave(project)),
    ];
  }

  /** Finding code for a stored issue skips the composer. */
  compose(project: Project, options: { mode: ComposeMode; hints: Hint[]; issue?: Issue }): void {
    const { mode, hints, issue: stored } = options;
    const issue = stored && { id: stored.id, text: textOf(stored), priority: stored.priority };
    if (mode === 'find' && issue) {
      const draft = { text: issue.text, priority: issue.priority, hints };
      this.open(project, { kind: 'find', draft, choices: { pinned: [], dropped: [] }, issue });
    } else this.open(project, { kind: 'composer', mode, hints, issue });
  }

  showJob(project: Project, jobId: string): void {
    if (this.screens?.jobId === jobId) this.screens.tab.reveal();
    else this.open(project, { kind: 'job', jobId });
  }

  showChange(project: Project): void {
    this.open(project, { kind: 'change' });
  }

  /** Whether the user can see this job now. */
  shows(jobId: string): boolean {
    return this.screens?.jobId === jobId && this.screens.tab.visible;
  }

  showsStack(stackId: string): boolean {
    return this.screens?.stackId === stackId && this.screens.tab.visible;
  }

  showsChange(project: Project): boolean {
    return this.screens?.showsChangeOf(project) === true && this.screens.tab.visible;
  }

  /** Leaves the tab open, so that the editor restores it. */
  dispose(): void {
    this.screens?.end();
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private listen(project: Project): void {
    project.events.on('activity', (activity) => {
      this.lastActivity.set(project, activity);
      this.screens?.stream();
    });
  }

  open(project: Project, route: Route): void {
    this.screens?.tab.reveal();
    (this.screens ?? this.adopt(createView())).navigate(project, route);
  }

  private async restore(view: vscode.WebviewPanel): Promise<void> {
    if (!this.screens) return this.adopt(view).restore();
    // A hidden tab is restored only when it is first shown, and a command may have opened another by then.
    view.dispose();
    this.screens.tab.reveal();
  }

  private adopt(view: vscode.WebviewPanel): Screens {
    const { extensionUri, workspaceState } = this.context;
    const screens = new Screens(new Tab(view, extensionUri), workspaceState, this.host, this.lastActivity);
    view.onDidDispose(() => {
      screens.end();
      this.screens = undefined;
    });
    this.screens = screens;
    return screens;
  }
}
