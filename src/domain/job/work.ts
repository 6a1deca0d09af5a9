import { z } from 'zod';
import { CheckSet } from '../proof/checks';
import { Example } from '../memory';
import { Note } from './outcome';
import { NamedTest, OutdatedTest } from '../proof/outdated';
import { CommandRequest, SandboxState } from './permission';
import { Plan, Risk } from './plan';
import { Proof, Reproduction } from '../proof/proof';
import { Research } from '../research';
import { PossibleBug } from '../proof/strength';
import { Intake, Understanding } from './understanding';

/** One try at the change, with what is known of it. */
const Candidate = z.object({
  /** The commit that holds the change so far. */
  head: z.string(),
  /** What is still open. */
  notes: z.array(Note).default([]),
  proof: Proof.optional(),
  possibleBugs: z.array(PossibleBug).optional(),
  /** How many lines it adds and removes outside tests. */
  size: z.int().optional(),
  /** The risks of the real diff. */
  risks: z.array(Risk).optional(),
  review: z
    .object({ verdict: z.enum(['passed', 'changes-requested', 'inconclusive']), summary: z.string() })
    .optional(),
});

/** What a job knows so far, by the stage or gate that owns it. A stage's result type names the groups that it writes. */
const GROUPS = {
  intake: {
    intake: Intake.optional(),
  },
  locate: {
    understanding: Understanding.optional(),
    research: Research.optional(),
    /** The job's one question, once asked. An empty answer means that it was skipped. */
    answer: z.object({ question: z.string(), text: z.string() }).optional(),
    /** Files that the user put in or kept out. */
    pinned: z.array(z.string()).default([]),
    dropped: z.array(z.string()).default([]),
    /** The user has seen the candidates, so locating does not ask again. */
    filesConfirmed: z.boolean().default(false),
  },
  plan: {
    plan: Plan.optional(),
    planInstructions: z.array(z.string()).default([]),
  },
  reproduce: {
    /** One with no tests listed has changed since it last ran on the base. */
    reproduction: Reproduction.optional(),
  },
  /** Each step from the coder on adds to the change at hand. */
  candidate: Candidate.shape,
  code: {
    /** Absent until the coder's first attempt has looked for them. */
    examples: z.array(Example).optional(),
    /** The trees that the coder has already come up with. */
    tried: z.array(z.string()).default([]),
    /** The tests that earlier tries broke. The coder may still find one of them outdated. */
    brokenEarlier: z.array(NamedTest).default([]),
    outdatedTests: z.array(OutdatedTest).default([]),
  },
  scope: {
    /** Paths outside the plan: waiting for permission, allowed, and refused. */
    requested: z.array(z.string()).default([]),
    widened: z.array(z.string()).default([]),
    blocked: z.array(z.string()).default([]),
    /** Those of `blocked` that an unattended run refused in the user's place. */
    blockedUnasked: z.array(z.string()).default([]),
    /** What an agent wrote on `from`, kept while the user is asked about its paths. */
    held: z.object({ from: z.string(), commit: z.string() }).optional(),
  },
  commands: {
    checks: CheckSet.optional(),
    /** The project's commands: waiting for permission, and allowed for this job. */
    requestedCommands: z.array(z.string()).default([]),
    allowedCommands: z.array(z.string()).default([]),
    commandsRefused: z.boolean().default(false),
    /** Absent until a command has run, or a plan has found that there is no sandbox. */
    sandbox: SandboxState.optional(),
  },
  permission: {
    /** A model's own commands: the one that the user is asked about, and the starts of those allowed for this job. */
    commandRequest: CommandRequest.optional(),
    allowedPatterns: z.array(z.string()).default([]),
    /** Nobody is there to ask, so each that needs permission is refused. */
    isUnattended: z.boolean().default(false),
  },
  delivery: {
    /** The ids of the changes to existing tests that the user has accepted. */
    acceptedTestChanges: z.array(z.string()).default([]),
    /** The tests whose change the user has refused. */
    standingTests: z.array(NamedTest).default([]),
    /** What the user asked to have run, and on which commit. */
    recheck: z
      .object({
        kind: z.enum(['proof', 'full-suite', 'needed', 'delivery']),
        commit: z.string(),
        /** What it is tested against, if that is not the job's base. */
        base: z.string().optional(),
        wasDone: z.boolean(),
      })
      .optional(),
    /** Of the commit that a delivery would make, where that is other code than the user's files. */
    deliveryProof: Proof.optional(),
    /** Hunks whose undoing leaves the proof of `tree` as it is. */
    unneeded: z.object({ tree: z.string(), hunkIds: z.array(z.string()) }).optional(),
  },
  engine: {
    /** The attempt that was stopped in the middle of a conversation, which the next one takes up. */
    continues: z.string().optional(),
    /** The candidate with the best evidence so far, until delivery. */
    best: Candidate.extend({ proof: Proof, candidate: z.int().optional() }).optional(),
    /** The tester has had its one try at the gaps of a weak proof. */
    wasStrengthened: z.boolean().optional(),
  },
};

/** The groups are stored side by side, as every release has stored them. Each attempt keeps the copy that it started from. */
export const Work = z.object({
  ...GROUPS.intake,
  ...GROUPS.locate,
  ...GROUPS.plan,
  ...GROUPS.reproduce,
  ...GROUPS.candidate,
  ...GROUPS.code,
  ...GROUPS.scope,
  ...GROUPS.commands,
  ...GROUPS.permission,
  ...GROUPS.delivery,
  ...GROUPS.engine,
});
export type Work = z.infer<typeof Work>;

export type WorkGroup = keyof typeof GROUPS;
export type WorkOf<Group extends WorkGroup> = Pick<
  Work,
  { [One in Group]: keyof (typeof GROUPS)[One] }[Group] & keyof Work
>;
