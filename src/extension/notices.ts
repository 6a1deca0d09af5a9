import * as vscode from 'vscode';
import type { Project } from '../app/project';
import { isGate, type Gate } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import { REMEDY_LABELS } from '../domain/problem';
import type { HunkReview } from './hunks/review';
import type { Panel } from './panel/panel';
import type { Remedies } from './remedies';
import { inert, quoted } from './text';

const AT_GATE: Record<Gate, { message: (title: string) => string; button: string }> = {
  question: { message: (title) => `There is a question about ${title}.`, button: 'Answer' },
  candidates: { message: (title) => `Several files could be the cause of ${title}.`, button: 'Pick Files' },
  approval: { message: (title) => `The plan for ${title} is ready.`, button: 'Show Plan' },
  permission: { message: (title) => `The fix for ${title} wants to run a command.`, button: 'Decide' },
  scope: { message: (title) => `The fix for ${title} needs files outside its plan.`, button: 'Decide' },
  commands: {
    message: (title) => `Proving the fix for ${title} needs to run the project’s commands.`,
    button: 'See Commands',
  },
  delivery: { message: (title) => `The change for ${title} is ready.`, button: 'Show Job' },
};

/** Tells the user of a job that needs them, unless they are looking at it. */
export class JobNotices {
  constructor(
    private readonly panel: Panel,
    private readonly hunks: HunkReview,
    private readonly remedies: Remedies,
  ) {}

  async announce(project: Project, job: Job): Promise<void> {
    // A job that was to open a draft pull request announces how that went.
    const isAnnounced = job.status === 'ready' && job.delivery?.whenVerified;
    if (this.panel.shows(job.id) || isAnnounced) return;
    const { stage } = job.cursor;
    // Its stack takes the change, and says when it needs the user.
    if (job.stack && stage === 'delivery') return;
    if (job.status === 'failed') await this.announceFailure(project, job);
    else if ((job.status === 'waiting' || job.status === 'ready') && isGate(stage))
      await this.announceGate(project, job, stage);
    else if (job.status === 'done' && job.testsFor && job.work.head === job.base.commit) {
      const message = inert(`${quoted(job.issue.title)} ended with no test added.`);
      if (await vscode.window.showInformationMessage(message, 'Show Job'))
        this.panel.showJob(project, job.id);
    }
  }

  private async announceGate(project: Project, job: Job, gate: Gate): Promise<void> {
    const { message, button } = AT_GATE[gate];
    const buttons = gate === 'delivery' ? ['Review in Editor', button] : [button];
    const choice = await vscode.window.showInformationMessage(
      inert(message(quoted(job.issue.title))),
      ...buttons,
    );
    if (choice === button) this.panel.showJob(project, job.id);
    else if (choice) await this.hunks.show(project, job.id);
  }

  private async announceFailure(project: Project, { id, issue, problem }: Job): Promise<void> {
    const remedy = problem?.remedy;
    const choice = await vscode.window.showErrorMessage(
      inert(`The job for ${quoted(issue.title)} failed. ${problem?.message ?? ''}`),
      ...(remedy ? [REMEDY_LABELS[remedy.action]] : []),
      'Show Job',
    );
    if (choice === 'Show Job') this.panel.showJob(project, id);
    else if (choice && remedy) await this.remedies.applyAndResume(project, remedy, id);
  }
}
