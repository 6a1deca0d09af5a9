import { createHash } from 'node:crypto';
import type { Ledger, LedgerEntry, NotRunCause, TestChange } from '../../domain/proof/ledger';
import type { Proof, ProvenTest, TestResult } from '../../domain/proof/proof';
import { keepEnds } from '../process/output';

/** For the coder. */
export interface Failure {
  path?: string;
  line?: number;
  text: string;
}

/** A test, with the name of its entry in the ledger: its file, or else the command that ran it. */
export type LedgerTest = TestResult & { entry: string };

type Gap = Pick<LedgerEntry, 'cause' | 'reason'>;

const ORDER: ProvenTest['part'][] = [
  'reproduction',
  'broken',
  'undecided',
  'removed',
  'flaky',
  'mended',
  'already-failing',
  'passing',
];
const LISTED_PASSING = 300;
const MAX_FAILURES = 20;
/** Later failures often repeat the first ones, so less of each is kept. */
const KEPT_FAILURE = { first: 1200, later: 300, howManyFirst: 5 };

/** What the runs for one proof have shown so far. It becomes the ledger. */
export class ProofFindings {
  readonly caveats = new Set<string>();
  /** By file, how the change weakens its tests. Reported only if no test change lists that file anyway. */
  readonly weakenings = new Map<string, string[]>();
  /** The ids of the tests that have failed in any run with the change. */
  readonly everFailed = new Set<string>();
  /** A test of the reproduction that checks the source as text. */
  readsText: string | undefined;
  /** The ids of the reproduction's tests. */
  readonly shown = new Set<string>();
  reproduction: Ledger['reproduction'] = { state: 'none' };
  /** For the tester: the reproduction itself breaks another test. */
  reproductionBreaks: string | undefined;
  private readonly breakages: { reason: string; test: LedgerTest }[] = [];
  private readonly tests = new Map<string, ProvenTest & { entry: string }>();
  private readonly files = new Set<string>();
  private readonly commands = new Set<string>();
  private readonly finished = new Set<string>();
  private readonly leftOut = new Map<string, Gap>();
  private readonly unverified = new Map<string, Gap>();
  private readonly changes = new Map<string, Omit<TestChange, 'id' | 'accepted'>>();

  /** Each of these gets an entry, whatever becomes of it. */
  expect(files: Iterable<string>): void {
    for (const file of files) this.files.add(file);
  }

  /** Returns the name of the command's entry. */
  command({ command, folder }: { command: string; folder: string }): string {
    const name = folder ? `${command} (in ${folder})` : command;
    this.commands.add(name);
    return name;
  }

  add(test: LedgerTest, states: Pick<ProvenTest, 'before' | 'after' | 'part'>): void {
    if (test.isGroup && (states.part === 'passing' || states.part === 'mended')) return;
    const { entry, name, path, message } = test;
    const key = `${entry}\0${test.id}`;
    const earlier = this.tests.get(key);
    // A wider run repeats the tests of a narrower one, and must not hide what that found.
    const saysMore =
      !earlier ||
      ORDER.indexOf(states.part) < ORDER.indexOf(earlier.part) ||
      (earlier.part === 'passing' && states.before !== 'not-run');
    if (saysMore)
      this.tests.set(key, { entry, name, ...(path && { path }), ...states, ...(message && { message }) });
    else if (states.part === 'broken')
      this.tests.set(key, { ...earlier, after: states.after, ...(message && { message }) });
  }

  /** Takes a test out of the reproduction, because it does not fail on the base every time. */
  withdraw({ id, name }: TestResult): void {
    this.shown.delete(id);
    for (const [key, test] of this.tests)
      if (key.endsWith(`\0${id}`)) this.tests.set(key, { ...test, part: 'flaky' });
    this.caveats.add(`"${name}" is flaky: it fails on the base only some of the time.`);
  }

  /** The entry's tests ran to their end. */
  finish(entry: string): void {
    if (!this.commands.has(entry)) this.files.add(entry);
    this.finished.add(entry);
  }

  /** Says why an entry has not run. It no longer applies if another command runs it. */
  leaveOut(entry: string, cause: NotRunCause, reason?: string): void {
    if (!this.commands.has(entry)) this.files.add(entry);
    if (this.leftOut.get(entry)?.cause !== 'worktree')
      this.leftOut.set(entry, { cause, ...(reason && { reason }) });
  }

  /** Whatever else the entry's tests show, it cannot verify the change. */
  markUnverified(entry: string, cause: 'worktree' | 'undecided', reason: string): void {
    if (!this.commands.has(entry)) this.files.add(entry);
    if (!this.unverified.has(entry)) this.unverified.set(entry, { cause, reason });
  }

  markBroken(test: LedgerTest, reason: string): void {
    this.breakages.push({ reason, test });
  }

  /** The first reason to distrust the reproduction is kept, unless the reproduction has clearly failed. */
  unconfirm(reason: string): void {
    if (this.reproduction.state === 'none' || this.reproduction.state === 'passes')
      this.reproduction = { state: 'unconfirmed', reason };
  }

  /** Tests of one kind and entry are one change, which the user accepts as a whole. */
  testChange(entry: string, change: Omit<TestChange, 'id' | 'accepted' | 'tests'>, name: string): void {
    const key = `${entry}\0${change.kind}`;
    const { tests, ...first } = this.changes.get(key) ?? { ...change, tests: [] };
    this.changes.set(key, { ...first, tests: [...new Set([...tests, name])] });
  }

  hasTestChange = ({ entry, name }: LedgerTest) =>
    [...this.changes].some(([key, { tests }]) => key.startsWith(`${entry}\0`) && tests.includes(name));

  isFinished = (entry: string) => this.finished.has(entry);

  hasEntryFor = (file: string) =>
    this.finished.has(file) || this.leftOut.has(file) || this.unverified.has(file);

  get hasFailed(): boolean {
    return this.breakages.length > 0;
  }

  get leftAnyForTime(): boolean {
    const isForTime = (file: string) => (this.leftOut.get(file)?.cause ?? 'time') === 'time';
    return [...this.files].some((file) => !this.finished.has(file) && isForTime(file));
  }

  get failures(): Failure[] {
    return this.breakages.slice(0, MAX_FAILURES).map(({ reason, test: { path, message = '' } }, at) => {
      const kept = at < KEPT_FAILURE.howManyFirst ? KEPT_FAILURE.first : KEPT_FAILURE.later;
      return { ...(path && { path }), text: `${reason}\n${keepEnds(message, kept)}`.trim() };
    });
  }

  /** `versionOf` tells a file's contents apart, so that accepting one edit accepts no later one. */
  ledger(versionOf: (path: string) => string | undefined): Ledger {
    const testsOf = new Map<string, ProvenTest[]>();
    for (const test of this.tests.values()) {
      const group = testsOf.get(test.entry) ?? [];
      testsOf.set(test.entry, group);
      group.push(test);
    }
    const breakages = new Map(this.breakages.toReversed().map(({ test, reason }) => [test.entry, reason]));
    const entryOf = (name: string): LedgerEntry => {
      const tests = testsOf.get(name) ?? [];
      const known = { name, passed: tests.filter(({ after }) => after === 'passed').length };
      const reason = breakages.get(name);
      if (reason) return { ...known, state: 'broken', reason };
      const unreached: Gap = { cause: this.hasFailed ? 'stopped' : 'time' };
      const gap =
        this.unverified.get(name) ??
        (this.finished.has(name) ? undefined : (this.leftOut.get(name) ?? unreached));
      if (gap) return { ...known, state: 'not-run', ...gap };
      const failsOnBase = tests.some(({ part }) => part === 'already-failing');
      return { ...known, state: failsOnBase ? 'failing-on-base' : 'passed' };
    };
    const hasResult = (name: string) => this.hasEntryFor(name) || breakages.has(name);
    const brokenFiles = [...breakages.keys()].filter((name) => !this.commands.has(name));
    return {
      reproduction: this.reproduction,
      files: [...new Set([...brokenFiles.toReversed(), ...this.files])].map(entryOf),
      commands: [...this.commands].filter(hasResult).map(entryOf),
      testChanges: [...this.changes].map(([key, change]) => {
        const tests = change.tests.toSorted();
        const identity = JSON.stringify([key, tests, change.paths.map((path) => [path, versionOf(path)])]);
        const others = tests.length > 1 ? ` The same applies to ${tests.length - 1} more there.` : '';
        const id = createHash('sha256').update(identity).digest('hex').slice(0, 16);
        return { ...change, id, reason: change.reason + others, accepted: false };
      }),
    };
  }

  summary(): Pick<Proof, 'tests' | 'passed' | 'failed'> {
    const all = [...this.tests.values()];
    const listed = ORDER.flatMap((part) => all.filter((test) => test.part === part).slice(0, LISTED_PASSING));
    return {
      tests: listed.map(({ name, path, before, after, part, message }) => ({
        name,
        ...(path && { path }),
        before,
        after,
        part,
        ...(message && { message }),
      })),
      passed: all.filter(({ after }) => after === 'passed').length,
      failed: all.filter(({ after }) => after === 'failed' || after === 'timed-out').length,
    };
  }
}
