import { z } from 'zod';
import { badInput } from '../../../src/domain/problem';
import { readLines } from './lines';

const Name = z.string().regex(/^\w[\w.-]*$/);
const Commands = z.array(z.string()).default([]);

export const Case = z
  .object({
    id: Name,
    /** A checkout in the folder of repositories. */
    repo: Name,
    /** It is proven against its first parent. */
    commit: z.string().regex(/^[0-9a-f]{7,64}$/),
    /** The commit's files that are tests or their data. */
    tests: z.array(z.string()).default([]),
    /** For tests inside source files: a patch to the parent that adds them without the fix. */
    testsPatch: z.string().optional(),
    /** An edit to the commit that leaves its new test passing and makes an older one fail. */
    break: z.object({ path: z.string(), old: z.string().min(1), new: z.string() }).optional(),
    /** A patch to the commit that cuts its new tests down to one case, and the branch that this leaves untested. */
    oneCase: z.object({ patch: z.string(), untested: z.string() }).optional(),
    /** Folders that go before PATH. */
    path: z.array(z.string()).default([]),
    /** What the developer runs after checking the commit out. */
    prepare: Commands,
    developer: z.object({
      /** Not timed: compiles what someone who has just written the test has compiled already. */
      warmUp: Commands,
      testFile: z.string(),
      suites: Commands,
      checks: Commands,
    }),
  })
  .refine(({ tests, testsPatch }) => tests.length > 0 || testsPatch, 'Give "tests" or "testsPatch".');
export type Case = z.infer<typeof Case>;

export async function readCases(file: string): Promise<Case[]> {
  const cases = await readLines(file, Case, 'a case');
  const twice = cases.find((one) => cases.find(({ id }) => id === one.id) !== one);
  if (twice) throw badInput(`${file} has two cases with the id ${twice.id}. Rename one.`);
  return cases;
}

/** `only` names repositories or cases. */
export function pick(cases: Case[], only?: string[], perRepository = Infinity): Case[] {
  const unknown = only?.find((name) => !cases.some(({ id, repo }) => name === id || name === repo));
  if (unknown) throw badInput(`No case or repository is named ${unknown}.`);
  const named = cases.filter(({ id, repo }) => !only || only.includes(id) || only.includes(repo));
  return named.filter((one) => named.filter(({ repo }) => repo === one.repo).indexOf(one) < perRepository);
}
