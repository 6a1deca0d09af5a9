import * as vscode from 'vscode';
import { runNow } from '../../app/schedules/run';
import { removeSchedule, setPaused } from '../../app/schedules/schedules';
import { failure } from '../../domain/problem';
import type { ModelSetup } from '../models/setup';
import type { Projects } from '../projects';
import { newSchedule, showEditForm } from '../schedules/form';
import type { ScheduleView } from '../schedules/view';
import { inert, quoted } from '../text';
import { confirm } from '../workbench';

export function scheduleCommands(view: ScheduleView, projects: Projects, setup: ModelSetup) {
  return {
    async newSchedule() {
      const project = await projects.pick();
      // Nobody will be there to choose a model when it runs.
      if (project && (await setup.prepare(project)) && (await newSchedule(project)))
        void vscode.window.showInformationMessage('Saved. It runs while a window has this repository open.');
    },
    editSchedule: view.onSchedule(({ project, schedule }) => showEditForm(project, schedule.id)),
    runSchedule: view.onSchedule(async ({ project, schedule }) => {
      if (!schedule.model && !(await setup.prepare(project))) return;
      const { summary, problem } = await runNow(project, schedule);
      if (problem) throw failure(problem);
      void vscode.window.showInformationMessage(inert(`${schedule.name}: ${summary}`));
    }),
    pauseSchedule: view.onSchedule(({ project, schedule }) => setPaused(project, schedule.id, true)),
    resumeSchedule: view.onSchedule(({ project, schedule }) => setPaused(project, schedule.id, false)),
    deleteSchedule: view.onSchedule(async ({ project, schedule }) => {
      const detail = 'Its jobs are kept, and wait for your approval from now on.';
      if (await confirm(`Delete the schedule ${quoted(schedule.name)}?`, detail, 'Delete'))
        removeSchedule(project, schedule.id);
    }),
  };
}
