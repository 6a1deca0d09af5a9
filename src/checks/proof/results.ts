import type { ProvenTest, Run, TestResult } from '../../domain/proof/proof';
import { shorten } from '../../domain/text';
import { keepEnds } from '../process/output';
import { folderContains } from '../tree';

const KEPT_OUTPUT = 2000;
const LONGEST_COMMAND = 100;
const FOUND_NOTHING =
  /\bno tests? (files? )?(were |was )?(found|ran|run|to run|specified|collected|executed)|\b(ran|running|collected|found) 0 (tests|items)| deselected \/ 0 selected|^\W*\d+ deselected(, \d+ warnings?)? in |^\W*(0 (tests|passing|examples|specs|passed)|tests:? 0)\b/im;
const COVERAGE_THRESHOLD = /Required test coverage|Coverage failure|coverage .{0,40}does not meet/i;

/** The id of a result that stands for a command as a whole. */
export const COMMAND = '(command)';

/** A run's command for a sentence: that of chosen files may fill a page. */
export const commandOf = ({ command }: Run) => shorten(command, LONGEST_COMMAND);

export const isWholeFile = (test: TestResult) => test.id === test.path;

export const failedIn = (run: Run | undefined) => resultsOf(run).filter((test) => test.status === 'failed');

export const ranNothing = (run: Run) =>
  run.tests
    ? run.tests.every((test) => test.status === 'skipped')
    : FOUND_NOTHING.test(run.output) || /^(echo|true|exit 0)\b[^&|;]*$/.test(run.command);

/** A run's tests, and a failure of the command as a whole where no test explains its exit code. */
export function resultsOf(run: Run | undefined): TestResult[] {
  if (!run) return [];
  const tests = run.tests ?? [];
  if (run.ending !== 'failed' || tests.some((test) => test.status === 'failed')) return tests;
  // Some runners fail when they find no test, and a few files never reach the whole suite's coverage.
  if (
    tests.length === 0
      ? FOUND_NOTHING.test(run.output) && !/error:.*\n\s+at /i.test(run.output)
      : COVERAGE_THRESHOLD.test(run.output)
  )
    return tests;
  return [
    ...tests,
    { id: COMMAND, name: commandOf(run), status: 'failed', message: keepEnds(run.output, KEPT_OUTPUT) },
  ];
}

/** The result that a run which never ended gives each of its files. */
export const hangOf = (run: Run, file: string): TestResult => ({
  id: file,
  name: file,
  path: file,
  status: 'failed',
  message: `The tests did not finish.\n${run.output.slice(-800)}`,
});

export const isHang = (test: TestResult) => test.message?.startsWith('The tests did not finish.') ?? false;

export const didNotLoad = (test: TestResult) =>
  test.status === 'failed' && ((isWholeFile(test) && !isHang(test)) || test.id === COMMAND);

/** Gives the state of each test in a run. */
export function statesIn(run: Run | undefined): (test: TestResult) => ProvenTest['before'] {
  const results = resultsOf(run);
  const statuses = new Map(results.map((test) => [test.id, test.status]));
  const wholes = results.filter((test) => isWholeFile(test) || (test.id === COMMAND && results.length === 1));
  const covers = (whole: TestResult, path = '') =>
    whole.id === COMMAND || folderContains(whole.id.replace(/^\.$/, ''), path);
  return (test) => {
    const status = statuses.get(test.id);
    if (status || !run) return status ?? 'not-run';
    const hasPassing = () => results.some((other) => other.status === 'passed' && covers(test, other.path));
    if (run.ending === 'timed-out') return isWholeFile(test) && hasPassing() ? 'passed' : 'timed-out';
    if (test.id === COMMAND) return run.ending === 'passed' || hasPassing() ? 'passed' : 'not-run';
    if (isWholeFile(test) && hasPassing()) return 'passed';
    return wholes.find((whole) => covers(whole, test.path))?.status ?? 'not-run';
  };
}
