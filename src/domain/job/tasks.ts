import type { Job } from './job';
import type { Work } from './work';
import type { PlannedFile, Task } from './plan';

const toChange = (path: string): PlannedFile => ({ path, action: 'change', functions: [] });

/** In a chain with no plan step, the located files are the scope. */
export function plannedTasks(work: Work): Task[] {
  if (work.plan) return work.plan.tasks;
  const { problem = '', files = [] } = work.understanding ?? {};
  return [{ title: 'Resolve the issue', detail: problem, files: files.map(toChange), doneWhen: '' }];
}

/** The files that the coder may write: what the user has allowed, less the tests that judge it. */
export function scopeOf(work: Work): string[] {
  const planned = plannedTasks(work).flatMap((task) => task.files.map((file) => file.path));
  return [...new Set([...planned, ...work.widened])].filter(
    (path) => !work.reproduction?.paths.includes(path),
  );
}

/** The first round follows the plan. A later one has a single task: to deal with the notes. */
export function tasksOf({ work, cursor }: Pick<Job, 'work' | 'cursor'>): Task[] {
  const planned = plannedTasks(work);
  const scope = scopeOf(work);
  if (cursor.follows) {
    const detail = 'Another coder has made the change so far. Fix what is wrong with it or missing from it.';
    return [
      { title: 'Go over the change', detail, files: scope.map(toChange), doneWhen: 'The issue is resolved.' },
    ];
  }
  if (cursor.round === 1) return planned;
  const named = scope.filter((path) => work.notes.some((note) => note.path === path));
  const paths = work.notes.every((note) => note.path && scope.includes(note.path))
    ? named
    : [...named, ...scope];
  const plannedFiles = planned.flatMap((task) => task.files);
  const files = [...new Set(paths)].map((path) => ({
    ...toChange(path),
    functions: plannedFiles.filter((file) => file.path === path).flatMap((file) => file.functions),
  }));
  return [{ title: 'Deal with the notes', detail: '', files, doneWhen: 'Every note is dealt with.' }];
}
