import type { FileChange } from '../../domain/hunk';
import type { Note } from '../../domain/outcome';
import type { Sources } from '../shared/sources';
import type { ModelFreeContext } from '../stage';

/** Definitions that the change removed while other files still call them. */
export async function brokenCallers(
  { codebase }: ModelFreeContext,
  after: Sources,
  changes: FileChange[],
): Promise<Note[]> {
  const changed = await after.openAll(changes.map(({ path }) => path));
  const stillDefined = new Set(changed.flatMap((file) => file.definitions.map(({ name }) => name)));
  const notes: Note[] = [];
  for (const { path, before } of changes) {
    const { definitions } = await codebase.outline(path, before);
    for (const { name, qualifiedName } of definitions.filter((one) => !stillDefined.has(one.name))) {
      const { callers } = await codebase.dependents(path, qualifiedName);
      const files = await after.openAll(callers.map((caller) => caller.path));
      const users = files.filter((file) => file.lines.some((line) => line.split(/[^\w$]+/).includes(name)));
      if (users.length === 0) continue;
      const text = `${qualifiedName} is gone, but ${users.map((file) => file.path).join(', ')} still uses it.`;
      notes.push({ from: 'reviewer', path, text });
    }
  }
  return notes;
}

/** What the reviewer need not guess. */
export function factsFor({ job: { work } }: ModelFreeContext, changes: FileChange[]): string[] {
  const planned = new Set(work.plan?.tasks.flatMap((task) => task.files.map(({ path }) => path)));
  const untouched = [...planned].filter((path) => !changes.some((change) => change.path === path));
  const facts = [
    ...untouched.map((path) => `The plan names ${path}, but the change does not touch it.`),
    ...(work.proof
      ? [`Test runs: ${work.proof.passed} passed. ${work.proof.reason}`, ...work.proof.caveats]
      : []),
    ...(work.reproduction
      ? [
          `The coder did not write ${work.reproduction.paths.join(', ')} and cannot change it. If a test there is wrong, say so in the summary, not in a note.`,
        ]
      : []),
  ];
  return facts.map((fact) => `- ${fact}`);
}
