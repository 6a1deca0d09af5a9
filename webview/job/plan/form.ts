import { z } from 'zod';
import { PlannedCommand, PlannedFile, type Plan } from '../../../src/domain/job/plan';

const FileForm = z.object({ path: z.string(), action: PlannedFile.shape.action, functions: z.string() });
type FileForm = z.infer<typeof FileForm>;

const TaskForm = z.object({
  title: z.string(),
  detail: z.string(),
  doneWhen: z.string(),
  files: z.array(FileForm),
});
export type TaskForm = z.infer<typeof TaskForm>;

/** A plan while it is being edited, when any field may be blank. */
export const PlanForm = z.object({
  summary: z.string(),
  tasks: z.array(TaskForm),
  tests: z.string(),
  commands: z.array(PlannedCommand),
});
export type PlanForm = z.infer<typeof PlanForm>;

export const blankFile = (): FileForm => ({ path: '', action: 'change', functions: '' });
export const blankTask = (): TaskForm => ({ title: '', detail: '', doneWhen: '', files: [blankFile()] });

export const formOf = (plan: Plan): PlanForm => ({
  summary: plan.summary,
  tasks: plan.tasks.map((task) => ({
    ...task,
    files: task.files.map((file) => ({
      ...file,
      functions: file.functions.map(({ name }) => name).join(', '),
    })),
  })),
  tests: plan.tests.join('\n'),
  commands: plan.commands,
});

const items = (text: string, separator: string) =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

/** The first thing that keeps the form from being a plan. */
export function errorIn({ tasks }: PlanForm): string | undefined {
  for (const [index, task] of tasks.entries()) {
    if (!task.title.trim()) return `Task ${index + 1} needs a title.`;
    if (!task.files.some(({ path }) => path.trim())) return `Task ${index + 1} needs a file.`;
  }
}

/** Functions that `earlier` already named in the same file keep their lines. */
export function planOf(form: PlanForm, earlier: Plan): Plan {
  const earlierFiles = earlier.tasks.flatMap((task) => task.files);
  const fileOf = (file: FileForm): PlannedFile => {
    const path = file.path.trim();
    const known = earlierFiles.filter((other) => other.path === path).flatMap((other) => other.functions);
    const functions = items(file.functions, ',').map(
      (name) => known.find((other) => other.name === name) ?? { name },
    );
    return { path, action: file.action, functions };
  };
  return {
    ...earlier,
    summary: form.summary,
    tasks: form.tasks.map((task) => ({
      ...task,
      title: task.title.trim(),
      files: task.files.map(fileOf).filter(({ path }) => path),
    })),
    tests: items(form.tests, '\n'),
    commands: form.commands,
  };
}
