import { cleanPath } from '../../domain/paths';
import type { PlannedFile, Task } from '../../domain/job/plan';
import { definitionsNamed, type Sources } from '../prompts/sources';

type FileAction = Pick<PlannedFile, 'path' | 'action'>;

function realPath(sources: Sources, { path, action }: FileAction): string | undefined {
  const clean = cleanPath(path);
  return clean === undefined || action === 'create' ? clean : sources.resolve(clean);
}

/** Why these tasks, in this order, do not fit the repository; empty if they do. */
export function problemsWithTasks(sources: Sources, tasks: { files: FileAction[] }[]): string[] {
  const created = new Set<string | undefined>();
  return tasks
    .flatMap((task) => task.files)
    .flatMap((file) => {
      const clean = cleanPath(file.path);
      if (clean === undefined) return `"${file.path}" is not a path inside the repository.`;
      if (file.action === 'create') created.add(clean);
      if (created.has(clean) || realPath(sources, file)) return [];
      return `"${file.path}" does not exist. Correct the path, or mark the file as one to create.`;
    });
}

/** Replaces a plan's claims with facts: the real path, whether the file exists, where each function is. */
export function ground(sources: Sources, tasks: Task[]): Promise<Task[]> {
  const groundFile = async (file: PlannedFile): Promise<PlannedFile> => {
    const path = realPath(sources, file) ?? cleanPath(file.path) ?? file.path;
    const source = await sources.open(path);
    const functions = file.functions.flatMap(({ name, start: line }) => {
      const found = source ? definitionsNamed(source, name) : [];
      const meant = found.filter(({ start }) => start === line);
      const places = (meant.length > 0 ? meant : found.slice(0, 3)).map(({ qualifiedName, start, end }) => ({
        name: qualifiedName,
        start,
        end,
      }));
      return places.length > 0 ? places : [{ name }];
    });
    return {
      path,
      action: file.action === 'create' && sources.paths.has(path) ? 'change' : file.action,
      functions,
    };
  };
  return Promise.all(
    tasks.map(async (task) => ({ ...task, files: await Promise.all(task.files.map(groundFile)) })),
  );
}

/** Each task after those that it names by number. A cycle is broken where it closes. */
export function inDependencyOrder<Item extends { after: number[] }>(tasks: Item[]): Item[] {
  const seen = new Set<Item>();
  const visit = (task: Item | undefined): Item[] => {
    if (!task || seen.has(task)) return [];
    seen.add(task);
    return [...task.after.flatMap((number) => visit(tasks[number - 1])), task];
  };
  return tasks.flatMap(visit);
}
