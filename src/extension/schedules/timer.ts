import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { advanceScheduledJobs } from '../../app/schedules/advance';
import { runDue } from '../../app/schedules/run';
import { problemOf } from '../../domain/problem';
import type { Projects } from '../projects';
import { inert, quoted } from '../text';

/** Looking often, rather than sleeping until the next time, also holds when the machine has slept. */
const TICK_MILLISECONDS = 15_000;

async function startDue(project: Project): Promise<void> {
  for (const { schedule, problem } of await runDue(project)) {
    if (!problem || problem === schedule.problem) continue;
    void vscode.window.showWarningMessage(
      inert(`The schedule ${quoted(schedule.name)} could not run. ${problem}`),
      'OK',
    );
  }
}

/** Runs `work` one call at a time; calls that come meanwhile make one more. */
function oneAtATime(project: Project, stopped: AbortSignal, work: (project: Project) => Promise<void>) {
  let last = Promise.resolve();
  let isWaiting = false;
  return () => {
    if (isWaiting) return;
    isWaiting = true;
    last = last
      .then(() => {
        isWaiting = false;
        return stopped.aborted ? undefined : work(project);
      })
      .catch((error: unknown) => project.host.log(problemOf(error).message));
  };
}

/** Runs each open repository's schedules for as long as the window is open. */
export function startScheduleTimers(projects: Projects): vscode.Disposable {
  const timers = new Map<Project, AbortController>();
  return vscode.Disposable.from(
    projects.onDidOpen((project) => {
      const stop = new AbortController();
      timers.set(project, stop);
      const start = oneAtATime(project, stop.signal, startDue);
      const advance = oneAtATime(project, stop.signal, advanceScheduledJobs);
      const tick = () => [start, advance].forEach((step) => step());
      const timer = setInterval(tick, TICK_MILLISECONDS);
      stop.signal.addEventListener('abort', () => clearInterval(timer));
      project.events.on('stopped', advance);
      tick();
    }),
    projects.onDidClose((project) => {
      timers.get(project)?.abort();
      timers.delete(project);
    }),
    { dispose: () => timers.forEach((stop) => stop.abort()) },
  );
}
