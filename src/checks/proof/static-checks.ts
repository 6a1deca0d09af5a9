import path from 'node:path';
import type { Suite } from '../../domain/proof/checks';
import type { Run } from '../../domain/proof/proof';
import { listed } from '../../domain/text';
import { renamesBetween } from '../../git/changes';
import { readFiles } from '../../git/trees';
import { isTestFile, relativeTo } from '../tree';
import { NotReady } from '../worktree/commands';
import { checkConfigAmong } from './check-config';
import { withEntry, type Comparison } from './comparison';
import { overlayPaths } from './overlay';
import { COMMAND } from './results';
import { recordNotReady, notReady } from './unloaded';

const SHORTEST_RUN = 10_000;
const MORE_TIME = 'Run the full suite, or raise "timeLimitSeconds" in .fixwright.json.';
const INSTALL_IT = 'To include it, install its program in the project’s environment.';
const SILENCES_A_FILE =
  /@ts-nocheck|(?<=\/\* *)eslint-disable\b(?!-)|(?<=# *)(mypy: *ignore-errors|(ruff|flake8): *noqa|pylint: *skip-file)/g;
const SILENCES_A_LINE = /@ts-ignore|# *(type: *ignore|noqa)|eslint-disable-|\/\/ *nolint/g;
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

/** What a failed run reports that it does not on `start`. Unknown, if the run there does not end. */
async function complaintsOf({ runs, head }: Comparison, suite: Suite, run: Run, start: string) {
  const before = await runs.onBase(start, { suite }, { expected: run.milliseconds });
  if (!before || before.ending === 'passed') return run.output || 'It printed nothing.';
  if (before.ending === 'timed-out') return undefined;
  if (before.ending !== 'failed') return '';
  // A problem that moves with its file is not new.
  let output = before.output;
  for (const names of await renamesBetween(runs.options.repository, start, head)) {
    const [now = '', old = ''] = names.map((name) => relativeTo(suite.folder, name).replace(/^\.\//, ''));
    output = output
      .replaceAll(path.normalize(old), '\0')
      .replaceAll(old, now)
      .replaceAll('\0', path.normalize(now));
  }
  return newComplaints(output, run.output).join('\n');
}

/** A check that passes only because the change turned part of it off has not passed. */
async function findWeakening(comparison: Comparison, suite: Suite, start: string, most: number) {
  const { runs, findings, base, head, changed } = comparison;
  const { repository } = runs.options;
  const [before, after] = await Promise.all([
    readFiles(repository, base, changed),
    readFiles(repository, head, changed),
  ]);
  const unsilenced = new Map<string, string>();
  for (const [file, bytes] of after) {
    const [old, now] = [before.get(file)?.toString() ?? '', bytes.toString()];
    const gains = (marks: RegExp) => (now.match(marks)?.length ?? 0) > (old.match(marks)?.length ?? 0);
    if (gains(SILENCES_A_FILE)) unsilenced.set(file, now.replace(SILENCES_A_FILE, 'checked'));
    if (gains(SILENCES_A_LINE) && !isTestFile(file))
      findings.caveats.add(`The change silences a type-check or lint on a line of ${file}.`);
  }
  const { commit, replaced } = await overlayPaths(
    repository,
    head,
    base,
    await checkConfigAmong(comparison),
    unsilenced,
  );
  if (replaced.length === 0) return;
  const run = await runs.run(commit, { suite }, 'change', { most }, ' with the base’s configuration');
  if (run.ending !== 'failed' || (await complaintsOf(comparison, suite, run, start)) === '') return;
  const reason = `\`${run.command}\` reports new problems without the change's edits to ${listed(replaced)}.`;
  findings.testChange(findings.command(suite), { kind: 'weakened', paths: replaced, reason }, run.command);
}

async function judge(
  comparison: Comparison,
  suite: Suite,
  start: string,
  most: number,
  need?: string,
): Promise<void> {
  const { runs, findings, missingFiles, base, head } = comparison;
  const entry = findings.command(suite);
  const run = await runs.run(head, { suite }, 'change', { most });
  if (run.ending === 'timed-out' && need)
    findings.markUnverified(entry, 'undecided', `${need} \`${run.command}\` timed out. ${MORE_TIME}`);
  else if (run.ending === 'timed-out' || run.ending === 'not-started') {
    const isSlow = run.ending === 'timed-out';
    const reason = isSlow
      ? `\`${run.command}\` timed out, so it is not part of the proof.`
      : `\`${run.command}\` could not be started, so it is not part of the proof. ${INSTALL_IT}`;
    findings.leaveOut(entry, isSlow ? 'time' : 'checkout', reason);
    findings.caveats.add(reason);
  } else if (run.ending === 'passed') findings.finish(entry);
  else {
    const complaints = await complaintsOf(comparison, suite, run, start);
    if (complaints === undefined) {
      const reason = `\`${run.command}\` fails with the change, and timed out on the base. ${MORE_TIME}`;
      findings.markUnverified(entry, 'undecided', reason);
      return;
    }
    const message = (complaints || run.output).slice(0, 2000);
    const test = withEntry(
      comparison,
      { suite },
      { id: COMMAND, name: run.command, status: 'failed', message },
    );
    findings.finish(entry);
    if (complaints) {
      const missing = await missingFiles.namedBy(test);
      if (missing) recordNotReady(comparison, test, `\`${run.command}\` fails. ${missing}`);
      else {
        findings.add(test, { before: 'passed', after: 'failed', part: 'broken' });
        findings.markBroken(test, `\`${run.command}\` reports new problems.`);
      }
      return;
    }
    findings.add(test, { before: 'failed', after: 'failed', part: 'already-failing' });
    const isTheTests = start !== base && Boolean(await complaintsOf(comparison, suite, run, base));
    const what = isTheTests
      ? 'reports problems in the test that was written for the issue'
      : 'fails without the change too, and reports nothing new';
    findings.caveats.add(`\`${run.command}\` ${what}.`);
  }
  await findWeakening(comparison, suite, start, most);
}

/**
 * Type-checks and lints, until `deadline`. `start` is the commit that the coder began on, whose problems do not count.
 * `need` says why the proof cannot do without them.
 */
export async function runStaticChecks(
  comparison: Comparison,
  suites: Suite[],
  start: string,
  deadline: number,
  need?: string,
) {
  const { runs, findings } = comparison;
  for (const suite of suites) {
    const left = runs.hasFullTime ? Infinity : deadline - runs.spent;
    if (findings.hasFailed) findings.leaveOut(findings.command(suite), 'stopped');
    else if (left < SHORTEST_RUN) {
      findings.leaveOut(findings.command(suite), 'time');
      findings.caveats.add(`There was no time left for \`${suite.command}\`.`);
    } else
      await judge(comparison, suite, start, left, need).catch((error: unknown) => {
        if (!(error instanceof NotReady)) throw error;
        findings.markUnverified(findings.command(suite), 'worktree', notReady(error.message));
      });
  }
}
