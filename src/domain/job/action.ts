import { z } from 'zod';
import { DeliveryRequest } from '../delivery';
import { Decision } from './job';
import { ModelName } from '../model';
import { Plan } from './plan';

const action = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

export const CommandsAnswer = z.enum(['always', 'job', 'never']);
export type CommandsAnswer = z.infer<typeof CommandsAnswer>;

const Instruction = z.string().trim().min(1, 'Say what should be different.');
const Command = z.string().trim().min(1, 'The test command is empty. Give one, such as "npm test".');

/** Everything that a person can do to a job. The machine says which are possible now. */
export const JobAction = z.discriminatedUnion('type', [
  /** An empty answer skips the question. */
  action('answer', { text: z.string() }),
  /** No paths: continue with the best guess. */
  action('pickFiles', { paths: z.array(z.string()) }),
  /** Locates again with these files put in and kept out; the lists replace the earlier ones. */
  action('relocate', { pinned: z.array(z.string()), dropped: z.array(z.string()) }),
  /** `commands` answers for the plan's test commands, and is given only by a host that has shown them. */
  action('approve', { commands: CommandsAnswer.optional() }),
  /** Approves the plan, and a draft pull request if the tests pass. */
  action('approveAndDeliver', { commands: CommandsAnswer.optional() }),
  action('reject', {}),
  action('editPlan', { plan: Plan }),
  action('replan', { instruction: Instruction }),
  /** Answers the coder's request to write outside the plan; the paths not listed stay blocked. */
  action('widen', { paths: z.array(z.string()), unasked: z.boolean().optional() }),
  /** Answers the request to run the project's commands. `job`: this time only. `never`: this job goes unverified. */
  action('allowCommands', { allow: CommandsAnswer }),
  /** Answers a model's request to run a command. `unattended` refuses this one and all later ones. */
  action('permit', { allow: z.enum(['once', 'pattern', 'no', 'unattended']) }),
  /** Tells the model something while the job works. It reads it before its next reply. */
  action('instruct', { instruction: Instruction }),
  /** Runs the tests again, on exactly what the user has kept; from now on with `testCommand`, if given. */
  action('reprove', {
    fullSuite: z.boolean().optional(),
    /** Measures the proof's strength from now on, whatever the setting was. */
    strength: z.boolean().optional(),
    testCommand: Command.optional(),
    /** Runs them on the commit that this delivery would make instead. */
    delivery: z.union([DeliveryRequest, z.literal('export')]).optional(),
  }),
  /** Undoes each hunk in turn, to find those that no test needs. */
  action('checkNeeded', {}),
  /** Takes the reproduction out, and judges the change without it. */
  action('overruleTest', {}),
  /** Takes the reproduction as the user has edited it in the worktree, and judges the change by that. */
  action('adoptTest', {}),
  /** Accepts these changes to existing tests, and draws the verdict again. Only a person can. */
  action('acceptTestChanges', { ids: z.array(z.string()).min(1) }),
  /** Puts the old tests back, and sends the job to the coder. */
  action('refuseTestChanges', { ids: z.array(z.string()).min(1) }),
  /** Moves the job onto the user's files as they are now. */
  action('rebase', {}),
  /** Records what became of hunks; `null` reopens one. */
  action('decide', { decisions: z.record(z.string(), Decision.nullable()) }),
  /** One more round, on one hunk or the whole job. `paths` join the plan. */
  action('requestChanges', {
    instruction: Instruction,
    hunkId: z.string().optional(),
    paths: z.array(z.string()).optional(),
  }),
  /** Commits the hunks that are not rejected, on the user's branch or in a pull request. */
  action('deliver', { request: DeliveryRequest }),
  /** One more round, on these comments and checks; or else on the failing checks and what collaborators have said. */
  action('addressReview', { ids: z.array(z.string()).min(1).optional() }),
  action('cancel', {}),
  /** Continues from where the job stopped, with other caps or another model if given. */
  action('resume', {
    caps: z.object({ dollars: z.number().positive(), minutes: z.number().positive() }).optional(),
    model: ModelName.optional(),
  }),
  /** Goes back to the start of an attempt and runs on from there. */
  action('retry', { attemptId: z.string(), model: ModelName.optional() }),
  /** Offers the change so far of a job that stopped early. */
  action('offer', {}),
  /** Removes the job with its worktree and branch. */
  action('discard', {}),
]);
export type JobAction = z.infer<typeof JobAction>;
export type JobActionType = JobAction['type'];
