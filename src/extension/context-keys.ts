import * as vscode from 'vscode';
import type { Project } from '../app/project';
import { listSchedules } from '../app/schedules/schedules';
import { hasIssues, newestJobStatuses } from '../app/tracker/issues';
import type { JobStatus } from '../domain/job/job';
import { FORGE_SETTINGS } from './forge-access';
import type { Projects } from './projects';
import type { MyChanges } from './proofs/my-changes';
import { soon } from './soon';
import { setContext } from './workbench';

const UPDATE_MILLISECONDS = 100;

function keysOf(projects: Project[], myChanges: MyChanges): Record<string, boolean> {
  const statuses = new Set(projects.flatMap(newestJobStatuses));
  const hasJob = (...wanted: JobStatus[]) => wanted.some((status) => statuses.has(status));
  const schedules = projects.flatMap((project) => listSchedules(project));
  return {
    noRepository: projects.length === 0,
    hasIssues: projects.some(hasIssues),
    canCancelJob: hasJob('queued', 'running', 'waiting'),
    canResumeJob: hasJob('failed', 'cancelled', 'interrupted'),
    canOpenWorktree: hasJob('running', 'waiting', 'ready', 'done', 'failed', 'cancelled', 'interrupted'),
    canPauseSchedule: schedules.some(({ paused, cron }) => !paused && cron),
    canResumeSchedule: schedules.some(({ paused }) => paused),
    hasProof: projects.some((project) => myChanges.stateOf(project)),
  };
}

/** Sets the context keys that only the Command Palette needs, so that it lists what can act now. */
export function keepContextKeys(projects: Projects, myChanges: MyChanges): vscode.Disposable {
  const update = soon(UPDATE_MILLISECONDS, () => {
    for (const [key, value] of Object.entries(keysOf(projects.all(), myChanges))) setContext(key, value);
  });
  // The sidebar looks for remotes only while it is visible.
  const findRemotes = async () => {
    const remotes = await Promise.all(projects.all().map(({ forge }) => forge.remotes().catch(() => [])));
    setContext('hasRemote', remotes.flat().length > 0);
  };
  return vscode.Disposable.from(
    update,
    myChanges.onDidChange(update),
    projects.onDidOpen((project) => project.events.on('changed', update)),
    projects.onDidScan(update),
    projects.onDidScan(findRemotes),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && findRemotes()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => FORGE_SETTINGS.some((name) => change.affectsConfiguration(name)) && findRemotes(),
    ),
  );
}
