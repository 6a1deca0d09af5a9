import type { Run } from '../../domain/proof/proof';
import { keepEnds } from '../process/output';
import type { Selection } from '../run-suite';
import type { Runs } from '../runs';
import { testFilesOf } from '../suites';
import { folderOf, folderContains } from '../tree';
import type { Comparison } from './comparison';
import type { LedgerTest } from './findings';
import { GENERAL_REMEDY } from './missing-files';
import { missingModules } from './missing-modules';
import { COMMAND, didNotLoad, resultsOf } from './results';

const KEPT_CAUSE = 300;
const NAMES_A_CAUSE = /^.*(\w*(Error|Exception)\b|\berror\b|Cannot |not found).*$/m;

export const notReady = (why: string) => `Environment not ready: ${why}`;

/** The line of a failure that says the most, as a sentence. */
export function causeIn(message = ''): string {
  const line = /^E +(\w.*)$/m.exec(message)?.[1] ?? NAMES_A_CAUSE.exec(message)?.[0] ?? message;
  return `${keepEnds(line.trim(), KEPT_CAUSE).replace(/[.?!]$/, '')}.`;
}

export function recordNotReady({ findings }: Comparison, test: LedgerTest, why: string): void {
  findings.add(test, { before: 'not-run', after: 'failed', part: 'undecided' });
  findings.markUnverified(test.entry, 'worktree', notReady(why));
}

/**
 * Returns a reason if the base's tests nearest to the selection's do not load either. No rewriting of a new test will
 * help then.
 */
export async function nearbyLoadError(runs: Runs, base: string, { suite, files = [] }: Selection) {
  const all = testFilesOf(runs.options.checks, suite, (await runs.tree(base)).paths);
  const beside = all.filter((path) => files.map(folderOf).includes(folderOf(path)));
  const sample = (beside.length > 0 ? beside : all).slice(0, 2);
  const results = resultsOf(
    sample.length > 0 ? await runs.onBase(base, { suite, files: sample }) : undefined,
  );
  const [first] = results;
  if (!first || !results.every(didNotLoad)) return undefined;
  return `${first.name} cannot be loaded on the base either: ${causeIn(first.message)} ${GENERAL_REMEDY}`;
}

/** A file that loads on neither side, or a command that fails on both without naming a test. */
export async function recordUnloaded(
  comparison: Comparison,
  selection: Selection,
  run: Run,
  test: LedgerTest,
) {
  const { runs, findings, missingFiles, head } = comparison;
  const isCommand = test.id === COMMAND;
  const hasResults = isCommand && (run.tests?.length ?? 0) > 0;
  const what = isCommand
    ? `\`${test.name}\` fails on the base too, without naming a failing test: ${causeIn(test.message)}`
    : `Tests cannot be loaded on the base either: ${causeIn(test.message)}`;
  const missing =
    (await missingFiles.namedBy(test)) ??
    (await missingFiles.unbuiltFor(test)) ??
    (run.purpose === 'build' ? GENERAL_REMEDY : undefined);
  if (missing) {
    recordNotReady(comparison, test, `${what} ${missing}`);
    return;
  }

  findings.add(test, { before: 'failed', after: 'failed', part: 'already-failing' });
  const files = (
    selection.files ?? testFilesOf(runs.options.checks, selection.suite, (await runs.tree(head)).paths)
  ).filter((file) => isCommand || folderContains(test.id.replace(/^\.$/, ''), file));
  if (selection.suite.runner === 'other' && isCommand) {
    const remedy = 'Fix that failure, or have the command write JUnit XML or TAP, then run the tests again.';
    findings.markUnverified(
      test.entry,
      'undecided',
      `${what} So it cannot show what the change breaks. ${remedy}`,
    );
    return;
  }
  if (hasResults) {
    findings.finish(test.entry);
    findings.caveats.add(what);
    return;
  }
  const isExplained = missingModules(test.message ?? '').length > 0;
  const guess =
    (await missingFiles.mayExplain(test)) ?? (isCommand && !isExplained ? GENERAL_REMEDY : undefined);
  for (const entry of files.length > 0 ? files : [test.entry]) {
    if (guess) findings.leaveOut(entry, 'worktree', notReady(`${what} ${guess}`));
    else findings.leaveOut(entry, 'checkout', what);
  }
}
