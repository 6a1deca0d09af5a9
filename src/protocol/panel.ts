import { z } from 'zod';
import { ModelChoice } from '../domain/catalog';
import { JobAction, type JobActionType } from '../domain/job/action';
import { Attempt, Call } from '../domain/job/attempt';
import { CHAIN_METHODS, ChainsScreen } from './chains';
import { CHANGE_METHODS, ChangeScreen } from './change';
import { SearchResult } from '../domain/codebase';
import { Image, ToolUse } from '../domain/conversation';
import { Stage } from '../domain/job/cursor';
import { DeliveryPreview, DeliveryRequest } from '../domain/delivery';
import { ForgeKind } from '../domain/forge';
import { Attachment } from '../domain/image';
import { Hint, Priority } from '../domain/issues/issue';
import { IssueQuery, IssueTable } from '../domain/issues/list';
import { Decision, Job } from '../domain/job/job';
import { MEMORY_METHODS, MemoryScreen } from './memory';
import { Usage } from '../domain/model';
import { Place } from '../domain/place';
import { badInput, Problem, problemOf, Remedy } from '../domain/problem';
import { Run } from '../domain/proof/proof';
import { WebAddress } from '../domain/research';
import { SideBySide } from '../domain/proof/side-by-side';
import { Answering, ChatTurn } from '../domain/stack/chat';
import { ShownChange } from './shown-change';
import { STACK_METHODS, StackScreen } from './stack';
import { ToolPlace, ToolRow } from './tool-row';
import { Instruction, type Activity } from './job-view';

export const ComposeMode = z.enum(['fix', 'save', 'find']);
export type ComposeMode = z.infer<typeof ComposeMode>;

/** What stands in the composer. */
export const Draft = z.object({
  text: z.string(),
  priority: Priority,
  hints: z.array(Hint),
  chain: z.string().optional(),
});
export type Draft = z.infer<typeof Draft>;

/** Files that the user put in or kept out. */
export const Choices = z.object({ pinned: z.array(z.string()), dropped: z.array(z.string()) });
export type Choices = z.infer<typeof Choices>;

/** A JobView without the changed files' whole texts, which the panel never draws. */
export const ShownJob = z.object({
  job: Job,
  actions: z.array(z.enum(JobAction.options.map(({ shape }): JobActionType => shape.type.value))),
  stages: z.array(
    z.object({ stage: Stage, state: z.enum(['done', 'running', 'waiting', 'stopped', 'ahead']) }),
  ),
  attempts: z.array(Attempt),
  usage: Usage,
  instructions: z.array(Instruction),
  images: z.array(Attachment),
  changes: z.array(ShownChange),
  acceptedEarlier: z.array(ShownChange),
  proofIsStale: z.boolean(),
  untestedPaths: z.array(z.string()),
  /** That of the repository's remote. */
  forge: ForgeKind.optional(),
});
export type ShownJob = z.infer<typeof ShownJob>;

/** A call without what only its step needs. Its tool calls are listed apart. */
export const ShownCall = Call.pick({
  id: true,
  model: true,
  messages: true,
  reply: true,
  usage: true,
  milliseconds: true,
});
export type ShownCall = z.infer<typeof ShownCall>;

export const ShownActivity: z.ZodType<Activity> = z.object({
  jobId: z.string(),
  attemptId: z.string(),
  label: z.string(),
  text: z.string(),
  since: z.number(),
  estimateMilliseconds: z.number().optional(),
});

export const Screen = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('composer'),
    repository: z.string(),
    mode: ComposeMode,
    editing: z.boolean(),
    draft: Draft,
    images: z.array(Attachment),
    /** The chains to choose from, and whether each shows a plan first. */
    chains: z.array(z.object({ name: z.string(), plans: z.boolean() })),
    /** Only while no model is chosen; empty while they are being looked for. */
    modelChoices: z.array(ModelChoice).optional(),
  }),
  z.object({
    kind: z.literal('find'),
    repository: z.string(),
    title: z.string(),
    choices: Choices,
    searching: z.boolean(),
    /** While searching again, the earlier result. */
    result: SearchResult.optional(),
    problem: Problem.optional(),
  }),
  IssueTable,
  z.object({
    kind: z.literal('job'),
    repository: z.string(),
    view: ShownJob,
    /** The questions about its change. */
    turns: z.array(ChatTurn),
    answering: Answering.optional(),
  }),
  MemoryScreen,
  StackScreen,
  ChainsScreen,
  ChangeScreen,
  z.object({ kind: z.literal('unavailable'), message: z.string() }),
]);
export type Screen = z.infer<typeof Screen>;
export type ScreenOf<Kind extends Screen['kind']> = Extract<Screen, { kind: Kind }>;

/** `visit` changes whenever the host turns to another screen, and stays while it redraws the same one. */
export const Showing = z.object({ visit: z.string(), screen: Screen });
export type Showing = z.infer<typeof Showing>;

const nothing = z.object({});
const command = <Parameters extends z.ZodType>(parameters: Parameters) => ({ parameters, result: z.void() });

/** All that the panel can ask of the host. Each method concerns the screen that is showing. */
export const METHODS = {
  // Any screen
  open: command(Place.partial({ start: true, end: true })),
  applyRemedy: command(z.object({ remedy: Remedy })),
  openLink: command(z.object({ url: WebAddress })),
  viewImage: { parameters: Attachment.pick({ id: true }), result: Image.optional() },
  ...MEMORY_METHODS,
  ...STACK_METHODS,
  // The composer
  keepDraft: command(Draft),
  submit: command(Draft.extend({ modelChoice: z.string().optional() })),
  /** `data` is in base 64. */
  attachImage: command(z.object({ name: z.string(), data: z.string() })),
  removeImage: command(Attachment.pick({ id: true })),
  // Find results
  search: command(Choices),
  editSearch: command(nothing),
  fixFound: command(nothing),
  // The issue table
  queryIssues: command(IssueQuery),
  prioritiseIssues: command(z.object({ ids: z.array(z.string()), priority: Priority })),
  queueIssues: command(z.object({ ids: z.array(z.string()) })),
  showIssue: command(z.object({ id: z.string() })),
  importIssues: command(nothing),
  // Chains
  ...CHAIN_METHODS,
  // Prove My Changes, which also has a job's methods for looking at a proof
  ...CHANGE_METHODS,
  // A job
  act: command(JobAction),
  /** Asks which model, then retries the attempt with it, or resumes if none is named. */
  switchModel: command(z.object({ attemptId: z.string().optional() })),
  listCalls: { parameters: z.object({ attemptId: z.string(), from: z.int() }), result: z.array(ShownCall) },
  listToolRows: { parameters: z.object({ fromCallId: z.int() }), result: z.array(ToolRow) },
  viewToolUse: { parameters: ToolPlace, result: ToolUse },
  withdrawInstruction: command(z.object({ id: z.int() })),
  /** Opens a file as the job's change has it. */
  openChanged: command(Place.partial({ start: true, end: true })),
  /** Opens a line of the proven tree. */
  openProven: command(Place.partial({ start: true, end: true })),
  viewRun: { parameters: z.object({ runId: z.string() }), result: Run },
  viewTestChange: { parameters: z.object({ id: z.string() }), result: z.array(SideBySide) },
  /** Opens a test change in the editor's diff view. */
  diffTestChange: command(z.object({ id: z.string() })),
  /** Opens the reproduction in the job's worktree. */
  editTest: command(nothing),
  refresh: command(nothing),
  showHunk: command(z.object({ hunkId: z.string().optional() })),
  showAllFiles: command(nothing),
  decide: command(
    z.object({ hunkIds: z.union([z.array(z.string()), z.literal('all')]), decision: Decision.nullable() }),
  ),
  openWorktree: command(nothing),
  previewDelivery: { parameters: DeliveryRequest, result: DeliveryPreview },
  deliver: command(DeliveryRequest),
  savePatch: command(nothing),
  followPullRequest: command(nothing),
  chooseFeedback: command(nothing),
};
export type Method = keyof typeof METHODS;
export type ParametersOf<Name extends Method> = z.infer<(typeof METHODS)[Name]['parameters']>;
export type ResultOf<Name extends Method> = z.infer<(typeof METHODS)[Name]['result']>;
export type Handlers = {
  [Name in Method]?: (parameters: ParametersOf<Name>) => PromiseLike<ResultOf<Name>> | ResultOf<Name>;
};

export const Reply = z.object({ result: z.unknown().optional(), problem: Problem.optional() });
export type Reply = z.infer<typeof Reply>;

/** The two ends of the wire. Each end parses what it receives. */
export interface HostEnd {
  ready(): void;
  call(visit: unknown, method: unknown, parameters: unknown): Promise<Reply>;
}
export interface PanelEnd {
  show(showing: unknown): void;
  activity(activity: unknown): void;
}

const Method = z.object(METHODS).keyof();

/** Checks a request and runs its handler. It never throws: what goes wrong comes back as a problem. */
export async function answer(handlers: Handlers, method: unknown, parameters: unknown): Promise<Reply> {
  try {
    const name = Method.safeParse(method).data;
    const handler = name && handlers[name];
    if (!handler) throw badInput('That is no longer possible on this screen.');
    const parsed = METHODS[name].parameters.safeParse(parameters);
    if (!parsed.success) throw badInput(z.prettifyError(parsed.error));
    return { result: await handler(parsed.data as never) };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
