import { z } from 'zod';
import { agentOf, JobChain, ownModelsOf } from '../chain/chain';
import { CheckSet } from '../proof/checks';
import { Cursor } from './cursor';
import { Delivery } from '../delivery';
import { Hint } from '../issues/issue';
import { Example } from '../memory';
import { LeftOut } from '../left-out';
import { ChatRole, ModelName } from '../model';
import { Note } from './outcome';
import { NamedTest, OutdatedTest } from '../proof/outdated';
import { CommandRequest, SandboxState } from './permission';
import { Plan, Risk } from './plan';
import { Problem } from '../problem';
import { Proof, Reproduction } from '../proof/proof';
import { Research } from '../research';
import { StackPlace } from '../stack/stack';
import { PossibleBug } from '../proof/strength';
import { Intake, Understanding } from './understanding';

export const Base = z.object({
  commit: z.string(),
  /** The user's HEAD at the time. It equals `commit` unless uncommitted work was included. */
  head: z.string(),
  /** Files with uncommitted changes at the time, whether or not the base includes them. */
  uncommitted: z.array(z.string()),
  leftOut: z.array(LeftOut).optional(),
});
export type Base = z.infer<typeof Base>;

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

/** What the stages and the user have settled so far. Each attempt stores the copy that it started from. */
export const Work = z.object({
  intake: Intake.optional(),
  understanding: Understanding.optional(),
  research: Research.optional(),
  /** The job's one question, once asked. An empty answer means that it was skipped. */
  answer: z.object({ question: z.string(), text: z.string() }).optional(),
  /** Files that the user put in or kept out. */
  pinned: z.array(z.string()).default([]),
  dropped: z.array(z.string()).default([]),
  /** The user has seen the candidates, so locating does not ask again. */
  filesConfirmed: z.boolean().default(false),
  plan: Plan.optional(),
  planInstructions: z.array(z.string()).default([]),
  /** Absent until the coder's first attempt has sought them. */
  examples: z.array(Example).optional(),
  /** Paths outside the plan: waiting for the user's word, allowed, and refused. */
  requested: z.array(z.string()).default([]),
  widened: z.array(z.string()).default([]),
  blocked: z.array(z.string()).default([]),
  /** Those of `blocked` that an unattended run refused in the user's place. */
  blockedUnasked: z.array(z.string()).default([]),
  /** What an agent wrote on `from`, kept while the user is asked about its paths. */
  held: z.object({ from: z.string(), commit: z.string() }).optional(),
  checks: CheckSet.optional(),
  /** The project's commands: waiting for the user's word, and allowed for this job. */
  requestedCommands: z.array(z.string()).default([]),
  allowedCommands: z.array(z.string()).default([]),
  commandsRefused: z.boolean().default(false),
  /** A model's own commands: the one that the user is asked about, and the starts of those allowed for this job. */
  commandRequest: CommandRequest.optional(),
  allowedPatterns: z.array(z.string()).default([]),
  /** Nobody is there to ask, so each that needs permission is refused. */
  isUnattended: z.boolean().default(false),
  /** Absent until a command has run. */
  sandbox: SandboxState.optional(),
  /** The attempt that was stopped in the middle of a conversation, which the next one takes up. */
  continues: z.string().optional(),
  /** One with no tests listed has changed since it last ran on the base. */
  reproduction: Reproduction.optional(),
  /** The ids of the changes to existing tests that the user has accepted. */
  acceptedTestChanges: z.array(z.string()).default([]),
  /** The tests that earlier tries broke. The coder may still find one of them outdated. */
  brokenEarlier: z.array(NamedTest).default([]),
  outdatedTests: z.array(OutdatedTest).default([]),
  /** The tests whose change the user has refused. */
  standingTests: z.array(NamedTest).default([]),
  ...Candidate.shape,
  /** The candidate with the best evidence so far, until delivery. */
  best: Candidate.extend({ proof: Proof, candidate: z.int().optional() }).optional(),
  /** The tester has had its one try at the gaps of a weak proof. */
  wasStrengthened: z.boolean().optional(),
  /** The trees that the coder has already come up with. */
  tried: z.array(z.string()).default([]),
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
});
export type Work = z.infer<typeof Work>;

/** `waiting` is at a gate before the end; `ready` is at delivery; `done` is delivered, or has every hunk decided. */
export const JobStatus = z.enum([
  'queued',
  'running',
  'waiting',
  'ready',
  'done',
  'failed',
  'cancelled',
  'interrupted',
]);
export type JobStatus = z.infer<typeof JobStatus>;

export const Decision = z.enum(['accepted', 'rejected']);
export type Decision = z.infer<typeof Decision>;

export const Job = z.object({
  id: z.string(),
  issueId: z.string(),
  /** The issue as it read when the job began. */
  issue: z.object({ title: z.string(), body: z.string() }),
  hints: z.array(Hint),
  /** Why screenshots in the issue are not among its images, which are stored apart. */
  imageNotices: z.array(z.string()).optional(),
  /** The top folder of the checkout that it is for; a repository's other worktrees share the store. */
  checkout: z.string(),
  /** Set once the checkout has moved: the name that it had, and that the worktree keeps. */
  folderName: z.string().optional(),
  chain: JobChain,
  models: z.record(ChatRole, ModelName),
  caps: z.object({ dollars: z.number(), minutes: z.number() }),
  /** Replaces the detected test command. */
  testCommand: z.string().optional(),
  /** Absent in jobs of format version 1, which do not. */
  measuresStrength: z.boolean().optional(),
  /** Set if it only adds tests, for the user's own change from this commit to the job's base. */
  testsFor: z.string().optional(),
  /** Set if it is an entry of a stack, which then delivers it. */
  stack: StackPlace.optional(),
  base: Base,
  branch: z.string(),
  status: JobStatus,
  cursor: Cursor,
  work: Work,
  /** The base plus the hunks accepted in earlier rounds. Hunks on offer lead from here to `work.head`. */
  delivered: z.string(),
  /** By hunk id, for the hunks on offer. */
  decisions: z.record(z.string(), Decision),
  delivery: Delivery.optional(),
  problem: Problem.optional(),
  /** Rises with every stored change; a write that read an older one is dropped. */
  revision: z.int(),
});
export type Job = z.infer<typeof Job>;

/** A job before the machine has given it a place. */
export type NewJob = Omit<Job, 'cursor' | 'status'>;

/** What may be changed in a job without the machine. */
export type JobChanges = Partial<NewJob> & { cursor?: never; status?: never };

/** Its plain models, without external agents. */
export const modelsOf = (job: Pick<Job, 'models' | 'chain'>): ModelName[] => [
  ...new Set([...Object.values(job.models).filter((model) => !agentOf(model)), ...ownModelsOf(job.chain)]),
];
