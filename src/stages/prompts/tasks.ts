import type { Risk, Task } from '../../domain/job/plan';

export function describeTask({ title, detail, files, doneWhen }: Task): string {
  const places = files.map(({ path, action, functions }) => {
    const names = [...new Set(functions.map(({ name }) => name))].join(', ');
    return `- ${action} ${path}${names && `: ${names}`}`;
  });
  return [title, detail, ...places, doneWhen && `Done when: ${doneWhen}`].filter(Boolean).join('\n');
}

export const describeTasks = (tasks: Task[]): string[] =>
  tasks.map((task, index) => `${index + 1}. ${describeTask(task)}`);

/** A count of callers tells a model nothing that it could act on. */
export const describeRisks = (risks: Risk[] = []): string[] =>
  risks
    .filter(
      ({ source, level, subject }) =>
        source === 'model' || level === 'high' || (level === 'medium' && !subject),
    )
    .map(({ text }) => `- ${text}`);
