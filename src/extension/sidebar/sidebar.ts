import * as vscode from 'vscode';
import { countWaitingIssues } from '../../app/tracker/issues';
import type { Project } from '../../app/project';
import { describeFilter, NO_FILTER, type IssueFilter } from '../../domain/issues/list';
import { counted } from '../../domain/text';
import { FORGE_SETTINGS } from '../forge-access';
import type { Projects } from '../projects';
import { soon } from '../soon';
import { setContext } from '../workbench';
import { IssueItem, MoreItem, ProjectItem } from './items';
import { Listing } from './listing';
import { pickIssue } from './pick-issue';

type Item = IssueItem | MoreItem | ProjectItem;

const VIEW = 'fixwright.issues';
/** A job's changes come in bursts, and one drawing serves them all. */
const REDRAW_MILLISECONDS = 50;
const STALENESS_CHECK_MILLISECONDS = 60_000;

/** The list of issues, grouped by repository when there are several. */
export class Sidebar implements vscode.TreeDataProvider<Item> {
  filter = NO_FILTER;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private readonly listeners: vscode.Disposable;
  private readonly listings = new Map<Project, Listing>();
  private readonly timer = setInterval(() => this.refreshStale(), STALENESS_CHECK_MILLISECONDS);
  private items = new Map<Project, Item[]>();
  private readonly drawSoon = soon(REDRAW_MILLISECONDS, () => this.draw());

  constructor(private readonly projects: Projects) {
    this.listeners = vscode.Disposable.from(
      projects.onDidOpen((project) => {
        project.events.on('changed', this.drawSoon);
        this.listingOf(project).narrow(this.filter);
        this.refreshStale();
      }),
      projects.onDidClose((project) => {
        this.listingOf(project).end();
        this.listings.delete(project);
      }),
      projects.onDidScan(this.drawSoon),
      this.view.onDidChangeVisibility(() => this.refreshStale()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => FORGE_SETTINGS.some((name) => change.affectsConfiguration(name)) && this.refresh(),
      ),
    );
  }

  getTreeItem(item: Item): Item {
    return item;
  }

  getChildren(parent?: Item): Item[] {
    const projects = [...this.items.keys()];
    const project = parent?.project ?? (projects.length === 1 ? projects[0] : undefined);
    if (project) return this.items.get(project) ?? [];
    // With no items at all, the welcome view shows.
    return this.isEmpty() ? [] : projects.map((each) => new ProjectItem(each));
  }

  listingOf(project: Project): Listing {
    const listing = this.listings.get(project) ?? new Listing(project, this.drawSoon);
    this.listings.set(project, listing);
    return listing;
  }

  async narrow(filter: IssueFilter): Promise<void> {
    this.filter = filter;
    for (const listing of this.listings.values()) listing.narrow(filter);
    await this.refresh();
  }

  refresh(listings = [...this.listings.values()], isThorough = false): Promise<unknown> {
    return this.whileBusy(Promise.all(listings.map((listing) => listing.refresh(isThorough))));
  }

  async whileBusy<Value>(work: Promise<Value>): Promise<Value> {
    return vscode.window.withProgress({ location: { viewId: VIEW } }, () => work);
  }

  /** The repository that a command was given, else the one that the user picks. */
  projectFor(argument: unknown): Promise<Project | undefined> {
    const isGiven = argument instanceof ProjectItem || argument instanceof MoreItem;
    return isGiven ? Promise.resolve(argument.project) : this.projects.pick();
  }

  /** Makes a command that acts on the issue that a menu or a key gives it, else on one that the user picks. */
  onIssue(act: (item: IssueItem) => unknown, only?: 'with a job') {
    return async (argument: unknown) => {
      const item = await this.issueFor(argument, only);
      if (item) await act(item);
    };
  }

  dispose(): void {
    clearInterval(this.timer);
    vscode.Disposable.from(this.drawSoon, this.listeners, this.view, this.changed).dispose();
  }

  private async issueFor(argument: unknown, only?: 'with a job'): Promise<IssueItem | undefined> {
    const given = argument === 'selected' ? this.view.selection[0] : argument;
    if (given instanceof IssueItem) return given;
    if (argument === 'selected') return undefined;
    const project = await this.projects.pick();
    return project && pickIssue(project, only);
  }

  /** The forge is asked only while someone can see the answer. */
  private refreshStale(): void {
    const stale = [...this.listings.values()].filter(({ isStale }) => isStale);
    if (this.view.visible && stale.length > 0) void this.refresh(stale);
  }

  private isEmpty(): boolean {
    return [...this.items.values()].every((items) => items.length === 0);
  }

  private draw(): void {
    const listings = this.projects.all().map((project) => this.listingOf(project));
    this.items = new Map();
    let waiting = 0;
    for (const listing of listings) {
      const { project } = listing;
      const { rows, hasMore } = listing.read();
      const issues = rows.map((row) => new IssueItem(project, row));
      this.items.set(project, hasMore ? [...issues, new MoreItem(project)] : issues);
      waiting += countWaitingIssues(project);
    }
    const filter = describeFilter(this.filter);
    const problem = listings.find((listing) => listing.problem)?.problem;
    const notes = [
      filter && `${this.isEmpty() ? 'No issue matches' : 'Filter'}: ${filter}.`,
      problem && `Showing stored issues. ${problem}`,
    ];
    this.view.message = notes.filter(Boolean).join(' ') || undefined;
    this.view.badge =
      waiting > 0 ? { value: waiting, tooltip: `${counted(waiting, 'job')} waiting for you` } : undefined;
    this.changed.fire(undefined);
    setContext('repositories', this.state());
    setContext('filtered', filter !== '');
    setContext(
      'githubOn',
      listings.some(({ isOn }) => isOn),
    );
    setContext(
      'githubOff',
      listings.some(({ remote, isOn }) => remote && !isOn),
    );
  }

  /** Chooses the welcome view. A folder that is no repository is bad input; anything else is a failure. */
  private state(): string {
    if (this.items.size > 0) return 'open';
    return this.projects.problems.some(({ kind }) => kind === 'failure') ? 'failed' : 'none';
  }
}
