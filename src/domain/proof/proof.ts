import { z } from 'zod';
import { Ledger } from './ledger';
import { Measurement } from './strength';

export const TestResult = z.object({
  /** The same test has the same id in every run. */
  id: z.string(),
  name: z.string(),
  path: z.string().optional(),
  status: z.enum(['passed', 'failed', 'skipped']),
  /** A failure's message and the frames that matter. */
  message: z.string().optional(),
  /** It contains subtests and did not fail by itself, so it is not counted or listed beside them. */
  isGroup: z.boolean().optional(),
});
export type TestResult = z.infer<typeof TestResult>;

/** One run of one command. */
export const Run = z.object({
  id: z.string(),
  purpose: z.enum(['set-up', 'build', 'test', 'typecheck', 'lint', 'plan', 'model']),
  /** As the user would type it. */
  command: z.string(),
  /** Relative to the repository; empty at its top. */
  folder: z.string(),
  ending: z.enum(['passed', 'failed', 'timed-out', 'not-started']),
  milliseconds: z.number(),
  /** Tests were still finishing when it timed out, so it was slow and had not hung. */
  wasProgressing: z.boolean().optional(),
  /** Bounded, with secrets masked. */
  output: z.string(),
  /** From the runner's own report; absent if it wrote none. */
  tests: z.array(TestResult).optional(),
});
export type Run = z.infer<typeof Run>;

/** The tests that show the issue: they fail on the base, for the reason. */
export const Reproduction = z.object({
  /** `existing`: the issue names a test that is already there. */
  source: z.enum(['tester', 'existing', 'user']),
  /** The base plus these tests. */
  commit: z.string(),
  /** The coder cannot write to these. */
  paths: z.array(z.string()),
  /** As they failed on `commit`. */
  tests: z.array(TestResult),
  /** The tester's last words, which may say what it learned of the cause. */
  remark: z.string().optional(),
  /** Why the coder says that they are wrong. The claim changes no result. */
  objection: z.string().optional(),
  /** How they were seen to break another test, for their writer. */
  breaks: z.string().optional(),
  /** They replace tests that broke another, and do not go back to the tester again. */
  isRewritten: z.boolean().optional(),
});
export type Reproduction = z.infer<typeof Reproduction>;

const TestState = z.enum(['passed', 'failed', 'skipped', 'timed-out', 'not-run']);

export const ProvenTest = z.object({
  name: z.string(),
  path: z.string().optional(),
  before: TestState,
  after: TestState,
  /** The change caused `broken`, but not `already-failing` or `flaky`; for `undecided` that is unknown. */
  part: z.enum([
    'reproduction',
    'broken',
    'undecided',
    // Fixed by the change. Stored proofs have this value, so it keeps its name.
    'mended',
    'already-failing',
    'flaky',
    'removed',
    'passing',
  ]),
  message: z.string().optional(),
});
export type ProvenTest = z.infer<typeof ProvenTest>;

/** What real runs showed. Code computes all of it. */
export const Proof = z.object({
  result: z.enum(['proven', 'tests-pass', 'failed', 'unverified']),
  /** Why, in a sentence. */
  reason: z.string(),
  /** The hash of the tree that it applies to. */
  tree: z.string(),
  /** Absent if no command could run, and in proofs of format version 1. */
  ledger: Ledger.optional(),
  /** The notable ones first. Of those that simply pass, only the first few hundred are listed. */
  tests: z.array(ProvenTest),
  passed: z.int(),
  failed: z.int(),
  /** Their output is stored apart, under their ids. */
  runs: z.array(Run.omit({ output: true, tests: true }).extend({ on: z.enum(['base', 'change']) })),
  /** What limits it: a suite run only in part, a test deleted or weakened. */
  caveats: z.array(z.string()),
  ...Measurement.shape,
});
export type Proof = z.infer<typeof Proof>;
