import * as vscode from 'vscode';
import { listIssues } from '../../app/issues';
import type { Project } from '../../app/project';
import { badInput } from '../../domain/problem';
import type { IssueRow } from '../../domain/view';
import type { Projects } from '../projects';
import { counted, inert } from '../text';
import { IssueItem, ProjectItem } from './items';

type Item = IssueItem | ProjectItem;

/** A job's changes come in bursts, and one drawing serves them all. */
const REDRAW_MILLISECONDS = 50;

const needsUser = ({ job }: IssueRow) => job?.status === 'waiting' || job?.status === 'ready';

/** The list of issues, grouped by repository when there are several. */
export class Sidebar implements vscode.TreeDataProvider<Item> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('fixwright.issues', { treeDataProvider: this });
  private readonly listeners: vscode.Disposable;
  private rows = new Map<Project, IssueRow[]>();
  private redraw: NodeJS.Timeout | undefined;

  constructor(private readonly projects: Projects) {
    const refresh = () => (this.redraw ??= setTimeout(() => this.draw(), REDRAW_MILLISECONDS));
    this.listeners = vscode.Disposable.from(
      projects.onDidOpen((project) => project.events.on('changed', refresh)),
      projects.onDidScan(refresh),
    );
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  getChildren(parent?: Item): Item[] {
    const projects = [...this.rows.keys()];
    const project = parent?.project ?? (projects.length === 1 ? projects[0] : undefined);
    if (project) return (this.rows.get(project) ?? []).map((row) => new IssueItem(project, row));
    // With no items at all, the welcome view shows.
    return this.allRows().length > 0 ? projects.map((each) => new ProjectItem(each)) : [];
  }

  /** The repository that a command was given, else the one that the user picks. */
  projectFor(argument: unknown): Promise<Project | undefined> {
    return argument instanceof ProjectItem ? Promise.resolve(argument.project) : this.projects.pick();
  }

  /** Makes a command that acts on the issue that a menu or a key gives it, else on one that the user picks. */
  onIssue(act: (item: IssueItem) => unknown, only?: 'with a job') {
    return async (argument: unknown) => {
      const item = await this.issueFor(argument, only);
      if (item) await act(item);
    };
  }

  dispose(): void {
    clearTimeout(this.redraw);
    vscode.Disposable.from(this.listeners, this.view, this.changed).dispose();
  }

  private async issueFor(argument: unknown, only?: 'with a job'): Promise<IssueItem | undefined> {
    const given = argument === 'selected' ? this.view.selection[0] : argument;
    if (given instanceof IssueItem) return given;
    if (argument === 'selected') return undefined;
    const project = await this.projects.pick();
    if (!project) return undefined;
    const choices = listIssues(project)
      .filter(({ job }) => !only || job)
      .map((row) => new IssueItem(project, row))
      .map((item) => ({ label: inert(item.row.issue.title), description: item.description, item }));
    if (choices.length === 0)
      throw badInput(
        `There is no ${only ? 'job' : 'issue'} here yet. Start one with "Fixwright: Fix Issue".`,
      );
    const options = { placeHolder: 'Choose an issue', matchOnDescription: true };
    return (await vscode.window.showQuickPick(choices, options))?.item;
  }

  private allRows(): IssueRow[] {
    return [...this.rows.values()].flat();
  }

  private draw(): void {
    this.redraw = undefined;
    this.rows = new Map(this.projects.all().map((project) => [project, listIssues(project)]));
    const waiting = this.allRows().filter(needsUser).length;
    this.view.badge =
      waiting > 0 ? { value: waiting, tooltip: `${counted(waiting, 'job')} waiting for you` } : undefined;
    this.changed.fire(undefined);
    void vscode.commands.executeCommand('setContext', 'fixwright.repositories', this.state());
  }

  /** Chooses the welcome view. A folder that is no repository is bad input; anything else is a failure. */
  private state(): string {
    if (this.rows.size > 0) return 'open';
    return this.projects.problems.some(({ kind }) => kind === 'failure') ? 'failed' : 'none';
  }
}
