import type { Image, ToolResult, ToolUse } from '../domain/conversation';
import { CANNOT_READ_IMAGES } from '../domain/image';
import { hasTools } from '../domain/model';
import { estimateTokens } from '../models/budget';
import { FROM_THE_USER, MessageHistory } from './history';
import type { Conversation, TurnRequest, StepModel, Turn } from './model';
import { Repeats } from './repeats';
import { tokenBudgetFor, type TokenBudget } from './token-budget';
import { callTool, describeTool, titleOf, type Tool } from './tool';

export interface LoopContext {
  model: Pick<StepModel, 'profile' | 'converse'>;
  signal: AbortSignal;
  activity: (label: string) => void;
  notice: (text: string) => void;
}

/** A step's check of a reply that has no tool call. */
export type ReplyCheck<Value> =
  | { value: Value }
  /**
   * `summary` is for the user. A reminder has none, and costs no try. With `needsForm`, the next reply must match the
   * schema.
   */
  | { feedback: string; summary?: string; needsForm?: boolean };

export interface LoopTask<Value> extends Pick<TurnRequest, 'schema' | 'effort'> {
  label: string;
  /** The first prompt within `tokens`, and the parts of it that had to shrink. */
  prompt(tokens: number): { text: string; leftOut: string[] };
  images?: Image[];
  tools: Tool[];
  /** With `isLast` no further reply will be asked for. It may throw `NeedsInput`, and is then called again. */
  judge(turn: Turn, isLast: boolean): ReplyCheck<Value> | Promise<ReplyCheck<Value>>;
  /** What the tools have changed, stored after each call so that a stopped step can continue. */
  state?: { save(): unknown; restore(saved: unknown): Promise<void> };
}

export type LoopResult<Value> = { value: Value } | { gaveUp: string };

const MAX_CALLS_IN_A_REPLY = 20;
const SHORTEST_RESULT = 80;
const MAX_REPEATS = 3;
const TURNS_AFTER_WARNING = 3;
const REPEATED = 'You have made this very call before. Use what it told you, or try another way.';
const CUT_OFF = 'Your reply was cut off at its limit, so this call was not made. Write less at a time.';
const TOO_MANY = `A reply may make ${MAX_CALLS_IN_A_REPLY} calls at most, so this one was not made.`;
const LAST = 'This is your last reply. Call no tool: finish with what you have.';

/**
 * One conversation: the model calls tools until it gives a reply that the step accepts. The model enforces the job's
 * caps.
 */
class Loop<Value> {
  private readonly conversation: Conversation;
  private readonly tools: Tool[];
  private readonly described: ReturnType<typeof describeTool>[];
  private readonly budget: TokenBudget;
  private readonly history: MessageHistory;
  private readonly repeats = new Repeats();
  private turnsLeft: number;
  private triesLeft: number;
  private isStuck = false;
  private needsForm = false;

  constructor(
    private readonly context: LoopContext,
    private readonly task: LoopTask<Value>,
  ) {
    const { model, notice } = context;
    const { profile } = model;
    this.conversation = model.converse();
    this.tools = hasTools(profile) ? task.tools : [];
    this.described = this.tools.map(describeTool);
    this.budget = tokenBudgetFor(profile, this.described, task.images);
    this.triesLeft = profile.tries;
    const used = this.conversation.earlier.filter(({ finish }) => finish).length;
    this.turnsLeft = Math.max(1, profile.turns - used);

    const prompt = (tokens: number) => {
      const { text, leftOut } = task.prompt(tokens);
      const why = this.budget.isKeptShort ? 'keep the prompt short' : 'fit the model’s window';
      for (const label of leftOut) notice(`Part of ${label} was left out to ${why}.`);
      return text;
    };
    this.history = new MessageHistory(this.budget, prompt, () => {
      notice('Earlier turns were shortened to fit the model’s window.');
      this.repeats.reset();
    });
    if (this.budget.images.length < (task.images?.length ?? 0))
      notice(profile.images ? 'Not every image fits the model’s window.' : CANNOT_READ_IMAGES);
  }

  async run(): Promise<LoopResult<Value>> {
    let refused: string | undefined;
    for (let turn = (await this.start()) ?? (await this.ask()); ; turn = await this.ask()) {
      const isLast = this.turnsLeft === 0;
      if (turn.uses.length > 0) {
        await this.useTools(turn);
        refused = undefined;
      }
      this.history.add(turn);
      if (!isLast && turn.uses.length > 0) continue;

      const judgement = await this.task.judge(turn, isLast);
      this.save(turn);
      if ('value' in judgement) {
        if (isLast || this.instructions().length === 0) return judgement;
        continue;
      }
      const { feedback, summary = '', needsForm = false } = judgement;
      if (isLast) {
        const why = this.isStuck ? 'It kept repeating a call.' : 'It reached its turn limit.';
        return { gaveUp: `${why} ${summary}`.trim() };
      }
      // The same reply may yet change once it must match a schema.
      const isSame = turn.reply === refused && !this.task.schema;
      if (summary && (--this.triesLeft === 0 || isSame)) return { gaveUp: summary };
      refused = summary ? turn.reply : undefined;
      this.needsForm = needsForm;
      this.history.tell(feedback);
    }
  }

  /** Returns the turn at which an earlier attempt stopped, if it had not been answered. */
  private async start(): Promise<Turn | undefined> {
    const { earlier } = this.conversation;
    this.history.begin();
    if (earlier.length === 0) return undefined;
    const saved = earlier.findLast(({ state }) => state !== undefined);
    if (saved) await this.task.state?.restore(saved.state);
    return this.history.restore(earlier);
  }

  private ask(): Promise<Turn> {
    const { label, schema, effort } = this.task;
    const { history, tools, budget } = this;
    for (const text of this.instructions()) history.tell(`${FROM_THE_USER} ${text}`, true);
    const isLast = --this.turnsLeft === 0;
    if (tools.length > 0 && isLast) history.tell(LAST);
    if (tools.length > 0 && this.turnsLeft === TURNS_AFTER_WARNING)
      history.tell(`You have ${TURNS_AFTER_WARNING} replies with tool calls left.`);

    const { messages, added } = history.next();
    const request: TurnRequest = {
      messages,
      effort,
      maxTokens: this.context.model.profile.replyTokens,
      ...(tools.length > 0 && { tools: this.described }),
      ...(budget.images.length > 0 && { images: budget.images }),
      ...((this.needsForm || isLast || tools.length === 0) && { schema }),
    };
    return this.conversation.ask(label, request, { added, titleOf: (call) => titleOf(tools, call) });
  }

  private async useTools(turn: Turn): Promise<void> {
    const { uses } = turn;
    this.needsForm = false;
    this.save(turn);
    for (const use of uses.filter(({ result }) => !result)) {
      this.context.activity(use.title);
      use.result = await this.resultOf(use, turn);
      const before = this.repeats.count(use);
      if (before >= 1) use.result.text += `\n\n${REPEATED}`;
      if (before >= MAX_REPEATS) [this.isStuck, this.turnsLeft] = [true, Math.min(this.turnsLeft, 1)];
      this.save(turn);
    }
  }

  private save({ uses }: Turn): void {
    const state = this.task.state?.save();
    if (uses.length > 0 || state !== undefined) this.conversation.save(uses, state);
  }

  /** A step with no tools, such as a translation, has no use for them. Later steps find them with the issue. */
  private instructions(): string[] {
    return this.task.tools.length > 0 ? this.conversation.instructions() : [];
  }

  private async resultOf(use: ToolUse, { uses, finish }: Turn): Promise<ToolResult> {
    if (uses.indexOf(use) >= MAX_CALLS_IN_A_REPLY) return { text: TOO_MANY, isError: true };
    if (finish === 'length' && use === uses.at(-1)) return { text: CUT_OFF, isError: true };
    // What earlier calls of this reply have left over goes to the later ones.
    const spent = estimateTokens(uses.map(({ result }) => result?.text ?? '').join(''));
    const waiting = Math.min(uses.length, MAX_CALLS_IN_A_REPLY) - uses.indexOf(use);
    const share = Math.floor((this.budget.results - spent) / waiting);
    const tokens = Math.min(this.budget.result, Math.max(SHORTEST_RESULT, share));
    return callTool(this.tools, use, { tokens, signal: this.context.signal });
  }
}

export const runLoop = <Value>(context: LoopContext, task: LoopTask<Value>): Promise<LoopResult<Value>> =>
  new Loop(context, task).run();
