import type { Proof, ProvenTest, TestResult } from '../../domain/proof';
import { keepEnds } from '../process/output';

/** For the coder. */
export interface Failure {
  path?: string;
  text: string;
}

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
const MOST_FAILURES = 5;
const KEPT_FAILURE = 1200;

/** What the runs for one proof have shown so far. */
export class Evidence {
  readonly caveats = new Set<string>();
  /** The change's fault. The first one's reason is the proof's. */
  readonly faults: (Failure & { reason: string })[] = [];
  /** Tests that may have vouched for the base and do not for the change. Only a person can judge that. */
  readonly doubts = new Set<string>();
  /** Why nothing passed, should that be so. */
  readonly gaps: string[] = [];
  private readonly tests = new Map<string, ProvenTest>();

  add(
    key: string,
    test: Pick<TestResult, 'name' | 'path' | 'message'>,
    states: Pick<ProvenTest, 'before' | 'after' | 'part'>,
  ): void {
    const earlier = this.tests.get(key);
    // A wider run repeats the tests of a narrower one, and must not hide what that found.
    const saysMore =
      !earlier ||
      ORDER.indexOf(states.part) < ORDER.indexOf(earlier.part) ||
      (earlier.part === 'passing' && states.before !== 'not-run');
    const { name, path, message } = test;
    if (saysMore)
      this.tests.set(key, { name, ...(path && { path }), ...states, ...(message && { message }) });
    else if (states.part === 'broken')
      this.tests.set(key, { ...earlier, after: states.after, ...(message && { message }) });
  }

  blame(reason: string, test: Pick<TestResult, 'path' | 'message'>): void {
    const text = `${reason}\n${keepEnds(test.message ?? '', KEPT_FAILURE)}`.trim();
    this.faults.push({ reason, ...(test.path && { path: test.path }), text });
  }

  isReproduction(key: string): boolean {
    return this.tests.get(key)?.part === 'reproduction';
  }

  get passed(): number {
    return [...this.tests.values()].filter((test) => test.after === 'passed').length;
  }

  get failures(): Failure[] {
    return this.faults.slice(0, MOST_FAILURES).map(({ path, text }) => ({ ...(path && { path }), text }));
  }

  summary(): Pick<Proof, 'tests' | 'passed' | 'failed'> {
    const all = [...this.tests.values()];
    return {
      tests: ORDER.flatMap((part) => all.filter((test) => test.part === part).slice(0, LISTED_PASSING)),
      passed: this.passed,
      failed: all.filter((test) => test.after === 'failed' || test.after === 'timed-out').length,
    };
  }
}
