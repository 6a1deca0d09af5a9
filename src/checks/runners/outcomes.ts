import type { Run } from '../../domain/proof/proof';
import { keepEnds } from '../process/output';
import type { RunnerResult } from './reader';

const KEPT_OUTPUT = 60_000;
const WORST_FIRST: Run['ending'][] = ['not-started', 'timed-out', 'failed', 'passed'];

/** Several commands as one run, which ends as the worst of them did. */
export function merged([first, ...others]: [RunnerResult, ...RunnerResult[]]): RunnerResult {
  if (others.length === 0) return first;
  const runs = [first, ...others].map(({ run }) => run);
  const reports = [first, ...others].flatMap(({ reported }) => (reported ? [reported] : []));
  const run = {
    ...first.run,
    ending: WORST_FIRST.find((ending) => runs.some((one) => one.ending === ending)) ?? first.run.ending,
    wasProgressing: runs.at(-1)?.wasProgressing,
    milliseconds: runs.reduce((sum, one) => sum + one.milliseconds, 0),
    output: keepEnds(runs.map(({ command, output }) => `> ${command}\n${output}`).join('\n\n'), KEPT_OUTPUT),
  };
  return { run, reported: reports.length > 0 ? reports.flat() : undefined };
}
