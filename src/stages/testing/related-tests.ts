import type { Codebase } from '../../codebase/codebase';
import { roleOf } from '../../codebase/rank/roles';
import type { PlannedFile } from '../../domain/job/plan';

const MAX_STEPS = 60;
const MAX_TESTS = 12;

export const isTest = (path: string) => roleOf(path) === 'test';

/** Test files that reach a function, or without a name a file, through calls and imports; the nearest first. */
export async function testsReaching(codebase: Codebase, path: string, name?: string): Promise<string[]> {
  const queue = [{ path, name }];
  const tests = new Set<string>();
  for (const [step, subject] of queue.entries()) {
    if (step >= MAX_STEPS || tests.size >= MAX_TESTS) break;
    const { callers, importers } = await codebase.dependents(subject.path, subject.name);
    const users = subject.name ? callers : importers.map((importer) => ({ path: importer, name: '' }));
    for (const user of users) {
      const next = { path: user.path, name: user.name || undefined };
      if (isTest(user.path)) tests.add(user.path);
      else if (!queue.some((seen) => seen.path === next.path && seen.name === next.name)) queue.push(next);
    }
  }
  return [...tests];
}

const stemOf = (path: string) =>
  path
    // Such a file goes by its folder's name.
    .replace(/\/(index|__init__|mod)(?=\.[^/]*$)/, '')
    .replace(/^.*\/|\.[^/]*$/g, '')
    .replace(/^test_|_(test|spec)$|(?<=.)Tests?$/g, '')
    .toLowerCase();

/** The tests that belong to these files: those named after one, then those that the symbol graph ties to them. */
export async function relatedTests(
  codebase: Codebase,
  known: Iterable<string>,
  files: PlannedFile[],
): Promise<string[]> {
  const tests = [...known].filter(isTest);
  const reaching: string[] = [];
  for (const { path, functions } of files) {
    for (const { name } of functions) reaching.push(...(await testsReaching(codebase, path, name)));
    reaching.push(...(await testsReaching(codebase, path)));
  }
  const ending = (path: string) => path.slice(path.lastIndexOf('.'));
  const sameNamed = files.flatMap(({ path }) => {
    const alike = tests.filter((test) => stemOf(test) === stemOf(path) && ending(test) === ending(path));
    const tied = alike.filter((test) => reaching.includes(test));
    return tied.length > 0 || alike.length > 2 ? tied : alike;
  });
  return [...new Set([...sameNamed, ...reaching])].filter((path) => tests.includes(path)).slice(0, MAX_TESTS);
}
