import { z } from 'zod';
import type { Message } from '../../domain/conversation';
import { failure } from '../../domain/problem';
import { redact } from '../../domain/redact';
import { shorten } from '../../domain/text';
import { cutMiddle, estimateMessages, fitPrompt, type PromptValues } from '../../models/budget';
import type { ChatRequest, Reply } from '../../models/chat';
import { readJson } from '../../models/structured';
import type { StageContext, StepModel } from '../stage';
import { withInstructions } from './instructions';
import system from './system.md';

const SYSTEM: Message = { role: 'system', text: system.trim() };
const SAFETY_TOKENS = 64;
/** Later turns may crowd out this much of the opening prompt. */
const SHARE_OF_TURNS = 0.4;
const JSON_TRIES = 3;

export type Speaker = Pick<StageContext, 'notice' | 'instructions'> & {
  model: Pick<StepModel, 'profile' | 'ask'>;
};

export type AskOptions = Omit<ChatRequest, 'messages' | 'maxTokens'>;

/** One fresh conversation with the step's model. Every request fits the window, however long it goes on. */
export class Conversation {
  private readonly turns: [reply: Message, answer: Message][] = [];
  private readonly room: number;

  constructor(
    private readonly context: Speaker,
    private readonly template: string,
    private readonly values: PromptValues,
  ) {
    const { window, replyTokens } = context.model.profile;
    this.room = window - replyTokens - SAFETY_TOKENS;
  }

  /** The longest answer that `answer` passes on uncut. */
  get answerTokens(): number {
    return Math.floor(this.room * SHARE_OF_TURNS * 0.6);
  }

  ask(label: string, options: AskOptions = {}): Promise<Reply> {
    return this.context.model.ask(label, { temperature: 0, ...options, messages: this.messages() });
  }

  /** Answers the model's last reply, for the next `ask`. */
  answer(reply: string, text: string): void {
    this.turns.push([
      {
        role: 'assistant',
        text: cutMiddle(redact(reply), Math.floor(this.answerTokens / 2)).trim() || '(nothing)',
      },
      { role: 'user', text: cutMiddle(redact(text), this.answerTokens) },
    ]);
  }

  /** Asks for JSON until it fits the schema and `objection` has none. */
  async askFor<Value>(
    label: string,
    schema: z.ZodType<Value>,
    objection: (value: Value) => string | undefined = () => undefined,
  ): Promise<Value> {
    let error: string | undefined;
    for (let tried = 0; tried < JSON_TRIES; tried++) {
      const reply = await this.ask(label, {
        schema: z.toJSONSchema(schema),
        temperature: tried === 0 ? 0 : 0.4,
      });
      const read =
        reply.finish === 'length'
          ? { error: 'The reply was too long, and was cut off.' }
          : readJson(reply.text, schema);
      error = 'error' in read ? read.error : objection(read.value);
      if ('value' in read && error === undefined) return read.value;
      this.answer(reply.text, `${error ?? ''}\n\nReply again with the whole JSON object, corrected.`);
    }
    throw failure(
      `The model gave no usable answer in ${JSON_TRIES} tries. ${shorten(error ?? '', 300)} Retry, or choose another model.`,
      { action: 'chooseModel' },
    );
  }

  private messages(): Message[] {
    const kept = [...this.turns];
    while (kept.length > 1 && estimateMessages(kept.flat()) > this.room * SHARE_OF_TURNS) kept.shift();
    const room = this.room - estimateMessages([SYSTEM, { role: 'user', text: '' }, ...kept.flat()]);
    const { text, leftOut } = fitPrompt(...withInstructions(this.template, this.values, this.context), room);
    if (kept.length < this.turns.length) leftOut.push('the earlier turns');
    for (const label of leftOut)
      this.context.notice(`Part of ${label} was left out to fit the model’s window.`);
    return [SYSTEM, { role: 'user', text }, ...kept.flat()];
  }
}
