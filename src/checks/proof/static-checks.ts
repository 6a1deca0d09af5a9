import type { Suite } from '../../domain/checks';
import { keyOf, type Comparison } from './compare';
import { COMMAND } from './results';

const NAMES_A_PLACE = /\d[:,]\d|\.\w+:\d|\w\.\w{1,6}$/;

/** The lines of `after` that name a place and that `before` lacks. Numbers move with every edit, so they are left out. */
function newComplaints(before: string, after: string): string[] {
  const shapeOf = (line: string) => line.replace(/\d+/g, '0').replace(/\s+/g, ' ').trim();
  const counts = new Map<string, number>();
  for (const line of before.split('\n')) counts.set(shapeOf(line), (counts.get(shapeOf(line)) ?? 0) + 1);
  return after.split('\n').filter((line) => {
    const left = counts.get(shapeOf(line)) ?? 0;
    counts.set(shapeOf(line), left - 1);
    return left <= 0 && NAMES_A_PLACE.test(line) && !/^(Found|Checked) \d|^\s*\d* *[|│]/.test(line);
  });
}

/** A type-check or lint. `start` is the commit that the coder began on, whose complaints are not theirs. */
export async function runStaticCheck(
  { runs, evidence, head }: Comparison,
  suite: Suite,
  start: string,
): Promise<void> {
  const run = await runs.run(head, { suite }, 'change');
  if (run.ending === 'passed') return;
  if (run.ending !== 'failed') {
    evidence.caveats.add(
      `\`${run.command}\` ${run.ending === 'timed-out' ? 'timed out' : 'could not be started'}, so the proof does without it.`,
    );
    return;
  }
  const before = await runs.baseline(start, { suite });
  const failedBefore = before !== undefined && before.ending !== 'passed';
  const complaints =
    before?.ending === 'failed'
      ? newComplaints(before.output, run.output).join('\n')
      : failedBefore
        ? ''
        : run.output || 'It printed nothing.';
  if (!complaints) {
    evidence.caveats.add(`\`${run.command}\` fails without the change too, and reports nothing new.`);
    return;
  }
  const test = { name: run.command, message: complaints.slice(0, 2000) };
  evidence.add(keyOf({ suite }, COMMAND), test, {
    before: failedBefore ? 'failed' : 'passed',
    after: 'failed',
    part: 'broken',
  });
  evidence.blame(`\`${run.command}\` reports new problems.`, test);
}
