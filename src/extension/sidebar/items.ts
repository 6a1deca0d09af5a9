import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import type { Stage } from '../../domain/job/cursor';
import type { Priority } from '../../domain/issues/issue';
import type { NewestJob } from '../../domain/issues/list';
import type { JobStatus } from '../../domain/job/job';
import { isPlanRejected } from '../../domain/job/stopped';
import type { IssueRow } from '../../protocol/job-view';
import { shorten } from '../../domain/text';
import { capitalised } from '../text';

const LONGEST_TOOLTIP = 600;

const icon = (id: string, colour?: string) =>
  new vscode.ThemeIcon(id, colour ? new vscode.ThemeColor(colour) : undefined);

export const PRIORITY_ICONS: Record<Priority, string> = {
  urgent: 'flame',
  high: 'arrow-up',
  normal: 'issues',
  low: 'arrow-down',
};

const AT_STAGE: Record<Stage, string> = {
  intake: 'Reading the issue',
  locate: 'Locating',
  question: 'Has a question',
  candidates: 'Pick the files',
  plan: 'Planning',
  approval: 'Approve the plan',
  commands: 'Asks to run tests',
  reproduce: 'Reproducing',
  code: 'Coding',
  verify: 'Running tests',
  strengthen: 'Adding tests',
  recheck: 'Running tests',
  permission: 'Asks to run a command',
  scope: 'Asks for more files',
  review: 'Reviewing',
  delivery: 'Review the change',
};

/** A status with no words of its own takes those of the stage. */
const LOOKS: Record<JobStatus, { icon: vscode.ThemeIcon; words?: string }> = {
  queued: { icon: icon('watch'), words: 'Queued' },
  running: { icon: icon('loading~spin') },
  waiting: { icon: icon('bell-dot', 'notificationsInfoIcon.foreground') },
  ready: { icon: icon('diff', 'notificationsInfoIcon.foreground') },
  done: { icon: icon('pass', 'testing.iconPassed'), words: 'Done' },
  failed: { icon: icon('error', 'list.errorForeground'), words: 'Failed' },
  cancelled: { icon: icon('circle-slash'), words: 'Cancelled' },
  interrupted: { icon: icon('debug-pause', 'list.warningForeground'), words: 'Interrupted' },
};

export const jobWords = ({ status, stage }: NewestJob) =>
  isPlanRejected(status, stage) ? 'Plan rejected' : (LOOKS[status].words ?? AT_STAGE[stage]);

export class IssueItem extends vscode.TreeItem {
  declare description: string;

  constructor(
    readonly project: Project,
    readonly row: IssueRow,
  ) {
    const { issue, job } = row;
    super(issue.title);
    const isClosed = issue.status === 'closed';
    const state = isClosed ? 'Closed' : job && jobWords(job);
    const number = issue.origin && `#${issue.origin.number}`;
    const priority = issue.priority !== 'normal' && !isClosed && capitalised(issue.priority);
    this.id = `${project.repository.key}/${issue.id}`;
    this.description = [number, state, priority].filter(Boolean).join(' · ');
    if (isClosed) this.iconPath = icon('issue-closed', 'disabledForeground');
    else this.iconPath = job ? LOOKS[job.status].icon : icon(PRIORITY_ICONS[issue.priority]);
    // A string, not Markdown: an issue's text stays text.
    this.tooltip = [
      issue.title,
      [this.description, ...issue.labels].filter(Boolean).join(' · '),
      shorten(issue.body, LONGEST_TOOLTIP),
    ]
      .filter(Boolean)
      .join('\n\n');
    this.accessibilityInformation = {
      label: [issue.title, number, state, priority].filter(Boolean).join(', '),
    };
    this.contextValue = `issue:${issue.status}:${number ? 'github:' : ''}${job?.status ?? 'none'}`;
    this.command = { command: 'fixwright.openIssue', title: 'Open Issue', arguments: [this] };
  }
}

export class MoreItem extends vscode.TreeItem {
  constructor(readonly project: Project) {
    super('Show More');
    this.iconPath = icon('ellipsis');
    this.command = { command: 'fixwright.showMoreIssues', title: 'Show More', arguments: [this] };
  }
}

export class ProjectItem extends vscode.TreeItem {
  constructor(readonly project: Project) {
    super(project.repository.name, vscode.TreeItemCollapsibleState.Expanded);
    this.id = project.repository.key;
    this.iconPath = icon('repo');
    this.tooltip = project.repository.root;
    this.contextValue = 'repository';
  }
}
