import { findTest, type LineRange } from '../../domain/proof/find-test';
import type { Work } from '../../domain/job/work';
import { isSameTest, type NamedTest } from '../../domain/proof/outdated';
import { isTest } from '../testing/related-tests';
import type { Sources } from '../prompts/sources';
import { expectedOutputOf, isExpectedOutput } from './expected-output';
import { mentionFinder } from './named-files';

export interface FailedTest extends NamedTest {
  message?: string;
}

/** An existing test that fails with the coder's change. */
export interface BrokenTest extends FailedTest {
  /** Where its file declares it; none if that cannot be told. */
  ranges: LineRange[];
  expectedOutput: string[];
  /** The user has refused a change to it. */
  stands: boolean;
}

/** No prompt has room for more. */
const MAX_TESTS = 60;
const MAX_REMEMBERED = 10;
const MAX_FILES_SEARCHED = 10;

/** A fresh candidate has no proof yet, and would otherwise break the same tests unseen. */
function failedIn(work: Work, sources: Sources): FailedTest[] {
  const proof = work.proof ?? work.best?.proof;
  const broken = proof?.tests.filter(({ part }) => part === 'broken') ?? [];
  if (broken.length > 0 || proof?.tests.length || proof?.result !== 'failed') return broken;
  // A command that is judged by its exit code names no tests, but its output names their files.
  const findMentions = mentionFinder(sources);
  return work.notes
    .filter(({ from }) => from === 'tests')
    .flatMap(({ text }) => findMentions(text).map(({ path }) => ({ name: path, path, message: text })))
    .filter(
      ({ path }) => isTest(path) && !isExpectedOutput(path) && !work.reproduction?.paths.includes(path),
    );
}

/** What `brokenEarlier` is once the current proof is replaced. */
export function brokenSoFar({ proof, brokenEarlier }: Work): NamedTest[] {
  const now = proof?.tests.flatMap(({ part, name, path }) => (part === 'broken' ? { name, path } : [])) ?? [];
  const earlier = brokenEarlier.filter((test) => !now.some((one) => isSameTest(one, test)));
  return [...now, ...earlier].slice(0, MAX_REMEMBERED);
}

/** Some runners do not say which file a test is in. */
async function fileOf(sources: Sources, { name, path }: FailedTest) {
  const named = path === undefined ? undefined : await sources.open(path);
  if (named) return named;
  const words = (name.match(/\w{4,}/g) ?? []).sort((a, b) => b.length - a.length);
  const holders = (await sources.filesContaining(words.slice(0, 1))).filter(isTest);
  const files = await sources.openAll(holders.slice(0, MAX_FILES_SEARCHED));
  return files.find(({ lines }) => findTest(lines, name).length > 0);
}

/** The tests that the change or an earlier try broke, and those that the user has just put back. `failedNow` ran in this step. */
export async function brokenTests(work: Work, sources: Sources, failedNow: FailedTest[] = []) {
  const isReproduction = (test: FailedTest) => work.reproduction?.tests.some((one) => isSameTest(one, test));
  const all = [
    ...failedNow.filter((test) => !isReproduction(test)),
    ...failedIn(work, sources),
    ...work.standingTests,
    ...work.brokenEarlier,
  ];
  const distinct = all.filter((test, index) => all.findIndex((one) => isSameTest(one, test)) === index);
  const outputFiles = distinct.length > 0 ? [...sources.paths].filter(isExpectedOutput) : [];
  const broken: BrokenTest[] = [];
  for (const test of distinct.slice(0, MAX_TESTS)) {
    const { name, message }: FailedTest = test;
    const file = await fileOf(sources, test);
    broken.push({
      name,
      message,
      path: file?.path,
      ranges: file ? findTest(file.lines, name) : [],
      expectedOutput: expectedOutputOf(outputFiles, file, `${name}\n${message ?? ''}`),
      stands: work.standingTests.some((one) => isSameTest(one, test)),
    });
  }
  return broken;
}
