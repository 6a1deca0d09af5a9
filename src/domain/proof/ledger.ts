import { z } from 'zod';

/** Why tests did not run. `worktree` and `undecided` leave the change unverified; the others are only counted. */
export const NotRunCause = z.enum([
  /** There was no time left. */
  'time',
  /** They could not run in the user's checkout either. */
  'checkout',
  /** The project's test command does not run them. */
  'excluded',
  /** An earlier failure ended the proof. */
  'stopped',
  /** The worktree lacks something, or contains old build output. */
  'worktree',
  /** They ran, but the runs do not show whether the change broke them. */
  'undecided',
]);
export type NotRunCause = z.infer<typeof NotRunCause>;

export const LedgerEntry = z.object({
  /** A test file's path, or a command that is judged as a whole. */
  name: z.string(),
  state: z.enum(['passed', 'broken', 'failing-on-base', 'not-run']),
  /** How many of its tests pass with the change. */
  passed: z.int(),
  cause: NotRunCause.optional(),
  /** A sentence, where there is more to say than the state and the cause. */
  reason: z.string().optional(),
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;

/** A way in which the change undoes tests, a type-check or a lint that pass on the base. Only a person can accept it. */
export const TestChange = z.object({
  /** The same for as long as these files' edits and these tests are. */
  id: z.string(),
  kind: z.enum(['rewritten', 'skipped', 'gone', 'weakened']),
  /** The edited files to show side by side; none if the change gets a test skipped without editing it. */
  paths: z.array(z.string()),
  /** The names of the tests, or the command of the check. */
  tests: z.array(z.string()),
  reason: z.string(),
  accepted: z.boolean(),
});
export type TestChange = z.infer<typeof TestChange>;

/** All that a verdict is drawn from. */
export const Ledger = z.object({
  reproduction: z.discriminatedUnion('state', [
    z.object({ state: z.literal('none') }),
    /** It failed twice on the base, passes with the change, and executes the changed code. */
    z.object({ state: z.literal('passes'), tests: z.int().min(1) }),
    z.object({ state: z.literal('fails'), reason: z.string() }),
    z.object({ state: z.literal('unconfirmed'), reason: z.string() }),
  ]),
  /** Every test file that can reach the change. */
  files: z.array(LedgerEntry),
  /** Builds, type-checks, lints, and test commands whose results name no file. */
  commands: z.array(LedgerEntry),
  testChanges: z.array(TestChange),
});
export type Ledger = z.infer<typeof Ledger>;
