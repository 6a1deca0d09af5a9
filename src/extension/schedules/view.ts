import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { lastJobsOf, listSchedules } from '../../app/schedules/schedules';
import { getIssue } from '../../app/tracker/issues';
import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import {
  describeLastRun,
  describeNextRun,
  describeOutcomes,
  describeWork,
  hasFailed,
  type Schedule,
} from '../../domain/schedule';
import { shorten } from '../../domain/text';
import type { Projects } from '../projects';
import { IssueItem } from '../sidebar/items';
import { soon } from '../soon';
import { inert } from '../text';
import { setContext } from '../workbench';

const REDRAW_MILLISECONDS = 200;

function iconOf({ problem, paused }: Schedule, jobs: Job[]): vscode.ThemeIcon {
  if (problem) return new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'));
  if (jobs.some(hasFailed))
    return new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground'));
  return new vscode.ThemeIcon(paused ? 'debug-pause' : 'calendar');
}

/** A job of a schedule's last run. Selecting it opens the job. */
function jobItem({ project, schedule }: ScheduleItem, { id, issueId, status, cursor, problem }: Job) {
  // The issue may have been closed since, which is not this job's outcome.
  const issue = { ...getIssue(project, issueId), status: 'open' } as const;
  const item = new IssueItem(project, { issue, job: { id, status, stage: cursor.stage } });
  return Object.assign(item, { id: `${schedule.id}/${id}` }, problem && { tooltip: problem.message });
}

class ScheduleItem extends vscode.TreeItem {
  declare description: string;
  readonly jobs: Job[];

  constructor(
    readonly project: Project,
    readonly schedule: Schedule,
    repository?: string,
  ) {
    super(schedule.name);
    const { id, paused, problem, cron, timeZone, work } = schedule;
    this.jobs = lastJobsOf(project, id);
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    this.collapsibleState = this.jobs.length > 0 ? Expanded : None;
    // The editor expands a row only when it first sees its id.
    this.id = this.jobs.length > 0 ? `${id}/jobs` : id;
    this.description = [
      ...(problem ? ['Could not run'] : [describeOutcomes(this.jobs), describeNextRun(schedule)]),
      repository,
    ]
      .filter(Boolean)
      .join(' · ');
    this.iconPath = iconOf(schedule, this.jobs);
    this.tooltip = [
      shorten(describeWork(work), 200),
      cron && `${cron} (${timeZone})`,
      problem,
      describeLastRun(schedule, this.jobs),
    ]
      .filter(Boolean)
      .join('\n');
    this.accessibilityInformation = { label: `${schedule.name}, ${this.description}` };
    this.contextValue = `schedule:${paused ? 'paused' : cron ? 'timed' : 'manual'}`;
    this.command = { command: 'fixwright.editSchedule', title: 'Edit Schedule', arguments: [this] };
  }
}

/** The list of schedules. It is hidden while there are none. */
export class ScheduleView implements vscode.TreeDataProvider<ScheduleItem | IssueItem> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly parts: vscode.Disposable;

  constructor(private readonly projects: Projects) {
    const drawSoon = soon(REDRAW_MILLISECONDS, () => this.draw());
    this.parts = vscode.Disposable.from(
      vscode.window.createTreeView('fixwright.schedules', { treeDataProvider: this }),
      projects.onDidOpen((project) => project.events.on('changed', drawSoon)),
      projects.onDidScan(drawSoon),
      drawSoon,
      this.changed,
    );
  }

  getTreeItem(item: ScheduleItem | IssueItem): vscode.TreeItem {
    return item;
  }

  getChildren(parent?: ScheduleItem | IssueItem): (ScheduleItem | IssueItem)[] {
    if (!parent) return this.schedules();
    return parent instanceof ScheduleItem ? parent.jobs.map((job) => jobItem(parent, job)) : [];
  }

  private schedules(): ScheduleItem[] {
    const all = this.projects.all();
    return all.flatMap((project) =>
      listSchedules(project).map(
        (one) => new ScheduleItem(project, one, all.length > 1 ? project.repository.name : undefined),
      ),
    );
  }

  /** Makes a command that acts on the schedule that a menu gives it, else on one that the user picks. */
  onSchedule(act: (item: ScheduleItem) => unknown) {
    return async (argument: unknown) => {
      const item = argument instanceof ScheduleItem ? argument : await this.pick();
      if (item) await act(item);
    };
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async pick(): Promise<ScheduleItem | undefined> {
    await this.projects.ready;
    const choices = this.schedules().map((item) => ({
      label: inert(item.schedule.name),
      description: inert(item.description),
      item,
    }));
    if (choices.length === 0)
      throw badInput('There is no schedule yet. Add one with "Fixwright: New Schedule".');
    return (await vscode.window.showQuickPick(choices, { placeHolder: 'Choose a schedule' }))?.item;
  }

  private draw(): void {
    setContext(
      'hasSchedules',
      this.projects.all().some((project) => listSchedules(project).length > 0),
    );
    this.changed.fire(undefined);
  }
}
