import { z } from 'zod';
import type { Work } from '../job/work';
import type { TestChange } from './ledger';
import { scopeOf } from '../job/tasks';

/** A test by its runner's name for it. Where the runner names no tests, that is its file's path. */
export const NamedTest = z.object({ name: z.string(), path: z.string().optional() });
export type NamedTest = z.infer<typeof NamedTest>;

/** A test that, the coder says, demands the behaviour which the issue calls wrong. The claim changes no result. */
export const OutdatedTest = NamedTest.extend({
  reason: z.string(),
  /** What the coder may rewrite for it: its file, snapshots and expected output. */
  files: z.array(z.string()),
});
export type OutdatedTest = z.infer<typeof OutdatedTest>;

export const isSameTest = (a: NamedTest, b: NamedTest) =>
  a.name === b.name && (a.path === b.path || !a.path || !b.path);

const rewritable = (work: Work) => work.outdatedTests.flatMap(({ files }) => files);

/** The files that the coder may write: the scope and outdated tests, less what the user has refused. */
export const writablePaths = (work: Work): string[] =>
  [...new Set([...scopeOf(work), ...rewritable(work)])].filter((path) => !work.blocked.includes(path));

/** The tests that judge the change, and the files that the user has refused. Writes to them are dropped. */
export const protectedPaths = (work: Work): string[] => [
  ...(work.reproduction?.paths ?? []).filter((path) => !rewritable(work).includes(path)),
  ...work.blocked,
];

/** The work once the coder has called these tests outdated. A fix that failed only on them deserves another try. */
export function withOutdated(work: Work, tests: OutdatedTest[]): Work {
  const fresh = tests.filter((test) => !work.outdatedTests.some((known) => isSameTest(known, test)));
  if (fresh.length === 0) return work;
  const files = fresh.flatMap((test) => test.files);
  return {
    ...work,
    outdatedTests: [...work.outdatedTests, ...fresh],
    blocked: work.blocked.filter((path) => !files.includes(path)),
    tried: [],
  };
}

const concerns = ({ paths, tests }: TestChange, { name, files }: OutdatedTest) =>
  tests.includes(name) || files.some((path) => paths.includes(path));

/** Why the coder made a test change, if it said. */
export const coderReasonsFor = (work: Work, change: TestChange): string[] => [
  ...new Set(work.outdatedTests.filter((test) => concerns(change, test)).map(({ reason }) => reason)),
];
