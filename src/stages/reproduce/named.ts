import type { Prover } from '../../checks/prover';
import type { Reproduction } from '../../domain/proof';
import { isTest } from '../shared/related-tests';
import type { Sources } from '../shared/sources';

const TEST_NAME = /\b(?:test_\w{3,}|[Tt]est[A-Z]\w{2,})\b/g;
const MOST_NAMES = 20;
const MOST_FILES = 5;

/** Tests that the issue names and that really fail on the base. */
export async function namedTests(
  prover: Prover,
  sources: Sources,
  issue: string,
): Promise<Reproduction | undefined> {
  const names = [...new Set(issue.match(TEST_NAME))].slice(0, MOST_NAMES);
  const text = issue.replaceAll('\\', '/');
  const mentioned = [...sources.paths].filter(
    (path) => isTest(path) && text.includes(path.slice(path.lastIndexOf('/') + 1)),
  );
  const files = [...new Set([...mentioned, ...(await sources.holding(names)).filter(isTest)])].slice(
    0,
    MOST_FILES,
  );
  if (files.length === 0) return undefined;

  const failing = (await prover.runTests(sources.commit, files))
    .flatMap((run) => run.tests ?? [])
    .filter(({ status }) => status === 'failed');
  const byName = failing.filter(
    ({ name }) => text.includes(name) || name.split(/\W+/).some((word) => names.includes(word)),
  );
  const tests = byName.length > 0 || names.length > 0 ? byName : failing;
  if (tests.length === 0) return undefined;
  const paths = files.filter((path) => tests.some((test) => test.path === undefined || test.path === path));
  return { source: 'existing', commit: sources.commit, paths, tests };
}
