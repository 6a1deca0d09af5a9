import { CONFIG_FILE, type Config } from '../../checks/config';
import type { LedgerEntry } from '../../domain/proof/ledger';
import { counted, listed } from '../../domain/text';
import type { Finding } from './finding';

/** What became of each test file and command that was tried. */
export type Sample = LedgerEntry[];

const MOST_REASONS = 5;

/** The entries that could not run because of the worktree. */
export const lacking = (sample: Sample) => sample.filter(({ cause }) => cause === 'worktree');

const ran = (sample: Sample) => sample.filter(({ state, passed }) => state === 'passed' || passed > 0);

export const works = (sample: Sample) => lacking(sample).length === 0 && ran(sample).length > 0;

function reasonOf({ name, state, cause, reason }: LedgerEntry): string {
  if (reason) return reason.includes(name) ? reason : `${name}: ${reason}`;
  if (state !== 'not-run')
    return `${name} has tests that fail already. They will not count against a change.`;
  return cause === 'time' ? `${name} did not end in the time of this trial.` : `${name} ran no test.`;
}

/** What passed, then what did not and why. `needed` are the keys without which the tests did not work. */
export function findingsOf(sample: Sample, needed: Config): Finding[] {
  const finding = (status: Finding['status'], message: string): Finding => ({
    topic: 'tests',
    status,
    message,
  });
  const good = ran(sample);
  const tests = good.reduce((sum, { passed }) => sum + passed, 0);
  const passed = `${tests > 0 ? counted(tests, 'test') : 'The command'} passed in a worktree: ${listed(good.map(({ name }) => name))}.`;
  const keys = Object.keys(needed).length > 0 ? JSON.stringify(needed) : undefined;
  if (sample.every(({ cause }) => cause === 'time'))
    return [
      finding('warning', 'The tests started in a worktree, but did not end in the time of this trial.'),
    ];
  const summary =
    good.length === 0
      ? finding('problem', 'No test passed in a worktree.')
      : keys
        ? finding('warning', `${passed} They load only with ${keys} in ${CONFIG_FILE}.`)
        : finding('ok', passed);

  const others = sample.filter(({ state }) => state !== 'passed');
  const reasons = new Map(others.map((entry) => [reasonOf(entry), entry.cause === 'worktree']));
  const rows = [...reasons].sort(([, a], [, b]) => Number(b) - Number(a));
  const rest = rows.length - MOST_REASONS;
  return [
    summary,
    ...rows.slice(0, MOST_REASONS).map(([reason, isOurs]) => finding(isOurs ? 'problem' : 'warning', reason)),
    ...(rest > 0 ? [finding('warning', `${rest} more did not pass. The log has their output.`)] : []),
  ];
}
