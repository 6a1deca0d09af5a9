import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { listSchedules } from '../../app/schedules/schedules';
import { badInput } from '../../domain/problem';
import { describeLastRun, describeNextRun, describeWork, type Schedule } from '../../domain/schedule';
import { shorten } from '../../domain/text';
import type { Projects } from '../projects';
import { soon } from '../soon';
import { inert } from '../text';
import { setContext } from '../workbench';

const REDRAW_MILLISECONDS = 200;

class ScheduleItem extends vscode.TreeItem {
  declare description: string;

  constructor(
    readonly project: Project,
    readonly schedule: Schedule,
    repository?: string,
  ) {
    super(schedule.name);
    const { id, paused, problem, cron, timeZone, work } = schedule;
    this.id = id;
    this.description = [problem ? 'Could not run' : describeNextRun(schedule), repository]
      .filter(Boolean)
      .join(' · ');
    this.iconPath = problem
      ? new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'))
      : new vscode.ThemeIcon(paused ? 'debug-pause' : 'calendar');
    this.tooltip = [
      shorten(describeWork(work), 200),
      cron && `${cron} (${timeZone})`,
      problem,
      describeLastRun(schedule),
    ]
      .filter(Boolean)
      .join('\n');
    this.accessibilityInformation = { label: `${schedule.name}, ${this.description}` };
    this.contextValue = `schedule:${paused ? 'paused' : cron ? 'timed' : 'manual'}`;
    this.command = { command: 'fixwright.editSchedule', title: 'Edit Schedule', arguments: [this] };
  }
}

/** The list of schedules. It is hidden while there are none. */
export class ScheduleView implements vscode.TreeDataProvider<ScheduleItem> {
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

  getTreeItem(item: ScheduleItem): ScheduleItem {
    return item;
  }

  getChildren(): ScheduleItem[] {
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
    const choices = this.getChildren().map((item) => ({
      label: inert(item.schedule.name),
      description: inert(item.description),
      item,
    }));
    if (choices.length === 0)
      throw badInput('There is no schedule yet. Add one with "Fixwright: New Schedule".');
    return (await vscode.window.showQuickPick(choices, { placeHolder: 'Choose a schedule' }))?.item;
  }

  private draw(): void {
    setContext('hasSchedules', this.getChildren().length > 0);
    this.changed.fire(undefined);
  }
}
