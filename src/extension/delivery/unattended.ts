import * as vscode from 'vscode';
import { listJobs, findJob } from '../../app/jobs/read';
import { deliverUnattended } from '../../app/delivery/deliver';
import type { Project } from '../../app/project';
import { nameOf } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { problemOf } from '../../domain/problem';
import type { Guard } from '../guard';
import type { Panel } from '../panel/panel';
import { inert, quoted } from '../text';

async function announce(project: Project, panel: Panel, { id, issue, delivery = {} }: Job): Promise<void> {
  if (panel.shows(id)) return;
  const { pullRequest, problem = '' } = delivery;
  const title = quoted(issue.title);
  const choice = await (pullRequest
    ? vscode.window.showInformationMessage(
        inert(`${nameOf(pullRequest)} for ${title} is open as a draft.`),
        'Show Job',
      )
    : vscode.window.showWarningMessage(
        inert(`The change for ${title} needs your attention. ${problem}`),
        'Show Job',
      ));
  if (choice) panel.showJob(project, id);
}

/** Opens the draft pull requests that were approved with their plans, whichever host has finished the job. */
export function deliverWhenVerified(project: Project, panel: Panel, guard: Guard): void {
  const { host } = project;
  async function deliver(jobId: string): Promise<void> {
    // The job keeps the reason of a failure.
    const job = await deliverUnattended(project, jobId).catch((error: unknown) => {
      host.log(problemOf(error).message);
      return findJob(project, jobId);
    });
    if (job) await announce(project, panel, job);
  }
  let ready = new Set<string>();
  const look = () => {
    const before = ready;
    const jobs = listJobs(project);
    ready = new Set(jobs.filter(({ status }) => status === 'ready').map(({ id }) => id));
    for (const id of ready) if (!before.has(id)) void guard(() => deliver(id));
  };
  project.events.on('changed', look);
  look();
}
