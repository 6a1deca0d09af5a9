import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { listStacks, type StackRow } from '../../app/stacks/view-stack';
import { STACK_STATE_NAMES, type StackState } from '../../protocol/stack-view';
import type { Projects } from '../projects';
import { soon } from '../soon';
import { setContext } from '../workbench';

const REDRAW_MILLISECONDS = 100;

const ICONS: Record<StackState, [id: string, colour?: string]> = {
  draft: ['layers'],
  working: ['loading~spin'],
  waiting: ['bell-dot', 'notificationsInfoIcon.foreground'],
  stopped: ['debug-pause', 'list.warningForeground'],
  ready: ['git-merge', 'notificationsInfoIcon.foreground'],
  landed: ['pass', 'testing.iconPassed'],
};

export class StackItem extends vscode.TreeItem {
  declare description: string;

  constructor(
    readonly project: Project,
    readonly row: StackRow,
    amongSeveral: boolean,
  ) {
    super(row.name);
    const [icon, colour] = ICONS[row.state];
    const progress = row.total > 0 && row.state !== 'landed' && `${row.done} of ${row.total}`;
    this.id = `${project.repository.key}/${row.id}`;
    this.description = [STACK_STATE_NAMES[row.state], progress, amongSeveral && project.repository.name]
      .filter(Boolean)
      .join(' · ');
    this.iconPath = new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined);
    this.accessibilityInformation = { label: `${row.name}, ${this.description}` };
    this.command = { command: 'fixwright.openStack', title: 'Open Stack', arguments: [this] };
  }
}

/** The sidebar's second view, which is there only once a stack is. */
export class StackList implements vscode.TreeDataProvider<StackItem> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private items: StackItem[] = [];

  constructor(
    private readonly projects: Projects,
    private readonly announce: (item: StackItem) => void,
  ) {
    const refresh = soon(REDRAW_MILLISECONDS, () => this.draw());
    this.subscriptions = vscode.Disposable.from(
      refresh,
      this.changed,
      vscode.window.createTreeView('fixwright.stacks', { treeDataProvider: this }),
      projects.onDidOpen((project) => project.events.on('changed', refresh)),
      projects.onDidScan(refresh),
    );
  }

  getTreeItem(item: StackItem): StackItem {
    return item;
  }

  getChildren(): StackItem[] {
    return this.items;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private draw(): void {
    const before = new Map(this.items.map(({ id, row }) => [id, row.notice]));
    const projects = this.projects.all();
    this.items = projects.flatMap((project) =>
      listStacks(project).map((row) => new StackItem(project, row, projects.length > 1)),
    );
    for (const item of this.items)
      if (item.row.notice && before.has(item.id) && before.get(item.id) !== item.row.notice)
        this.announce(item);
    this.changed.fire(undefined);
    setContext('hasStacks', this.items.length > 0);
  }
}
