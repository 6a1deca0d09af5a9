import type { Reported } from './reader';

export type CtestResult = Omit<Reported, 'path'> & {
  name: string;
  /** CTest's number for the test that gave it. */
  number: number;
};

const SUMMARY =
  /^ *\d+\/\d+ Test +#(\d+): (.*?) \.*[ *]+(Passed|Skipped|Not Run \(Disabled\)|\S.*?) +[\d.]+ sec$/;
const GOOGLE_TEST = /\[ +(RUN|OK|FAILED|SKIPPED) +\] (\S+?)(?:,| \(|$)/;
const STATUSES = { OK: 'passed', FAILED: 'failed', SKIPPED: 'skipped' } as const;

/** Reads `ctest --verbose`, whose lines last through a crash or a time-out as no report does. A GoogleTest program is read test by test. */
export function readCtest(output: string): CtestResult[] {
  const results: CtestResult[] = [];
  const states = new Map<string, { running?: string | undefined; printed: string; statuses: Set<string> }>();
  const stateOf = (number: string) => {
    const state = states.get(number) ?? { printed: '', statuses: new Set<string>() };
    states.set(number, state);
    return state;
  };
  for (const line of output.split('\n')) {
    const [, from, text = ''] = /^(\d+): (.*)$/.exec(line) ?? [];
    if (from) {
      const state = stateOf(from);
      const [, word, name = ''] = GOOGLE_TEST.exec(text) ?? [];
      if (word === 'RUN') Object.assign(state, { running: name, printed: '' });
      else if (word && name === state.running) {
        const status = STATUSES[word as keyof typeof STATUSES];
        // A thrown exception has no place in a file.
        const isAssertion = /:\d+: Failure$|\(\d+\): error:/m.test(state.printed);
        results.push({
          number: Number(from),
          name,
          status,
          message: `${isAssertion ? 'AssertionError: ' : ''}${state.printed}`,
        });
        state.statuses.add(status);
        state.running = undefined;
      } else state.printed = `${state.printed}${text}\n`.slice(-8000);
      continue;
    }
    const [, number, name = '', ending = ''] = SUMMARY.exec(line) ?? [];
    if (!number) continue;
    const { running, printed, statuses } = stateOf(number);
    const status = ending === 'Passed' ? 'passed' : /Skipped|Disabled/.test(ending) ? 'skipped' : 'failed';
    const isTold = status === 'failed' ? !running && statuses.has('failed') : statuses.size > 0;
    if (!isTold)
      results.push({ number: Number(number), name: running ?? name, status, message: `${printed}${ending}` });
  }
  return results;
}
