import type { Call } from '../domain/job/attempt';
import type { Message } from '../domain/conversation';
import { redact } from '../domain/redact';
import { cutMiddle, estimateMessages, estimateTokens } from '../models/budget';
import { compact, type HistoryEntry } from './compact';
import type { Turn } from './model';
import type { TokenBudget } from './token-budget';

export const FROM_THE_USER = 'The author says, while you work:';

/** The share of the window that a compacted conversation may fill, so that compacting stays rare. */
const SHARE_AFTER_COMPACTING = 0.5;
/** A small window cannot spare that much. */
const TOKENS_TO_CONTINUE = 1500;
const SMALL_WINDOW = 12_000;

function messagesOf(entry: HistoryEntry): Message[] {
  if ('told' in entry) return [{ role: 'user', text: entry.told }];
  const { reply, reasoning, uses } = entry;
  const calls = uses.map(({ id, name, input }) => ({ id, name, input: redact(input) }));
  const text = redact(reply).trim() || (calls.length > 0 ? '' : '(nothing)');
  return [
    { role: 'assistant', text, ...(calls.length > 0 && { calls }), ...(reasoning && { reasoning }) },
    ...uses.map(({ id, name, result }): Message => {
      return { role: 'tool', callId: id, name, text: result?.text ?? '', isError: result?.isError };
    }),
  ];
}

/**
 * A conversation's messages. They are only added to, so that a provider's cache stays valid, until the window is full.
 */
export class MessageHistory {
  /** What no call has stored yet. */
  private unsent: Message[] = [];
  private readonly entries: HistoryEntry[] = [];
  private messages: Message[] = [];
  private tokens = 0;

  constructor(
    private readonly budget: TokenBudget,
    /** The first prompt, within so many tokens. */
    private readonly prompt: (tokens: number) => string,
    private readonly onCompacted: () => void,
  ) {}

  begin(): void {
    const first: Message = { role: 'user', text: redact(this.prompt(this.budget.firstPrompt)) };
    this.unsent = [this.budget.system, first];
    this.append([first]);
  }

  /** Replaces its messages with stored calls. Returns the last turn, which is not added, if nothing was said since. */
  restore(calls: Call[]): Turn | undefined {
    [this.unsent, this.messages, this.tokens] = [[], [], 0];
    let last: Turn | undefined;
    for (const call of calls) {
      for (const { text } of call.messages.filter(({ role }) => role === 'user')) {
        if (last) this.add(last);
        last = undefined;
        if (this.messages.length === 0) this.append([{ role: 'user', text }]);
        else this.add({ told: text, byUser: text.startsWith(FROM_THE_USER) });
      }
      if (last) this.add(last);
      last = call.finish && call;
    }
    return last;
  }

  add(entry: HistoryEntry): void {
    this.entries.push(entry);
    this.append(messagesOf(entry));
  }

  tell(text: string, byUser = false): void {
    const told = cutMiddle(redact(text), this.budget.result);
    this.unsent.push({ role: 'user', text: told });
    this.add({ told, byUser });
  }

  /** The next request's messages, and those of them that are new to the store. */
  next(): { messages: Message[]; added: Message[] } {
    if (this.tokens > this.budget.total) this.compact();
    return { messages: [this.budget.system, ...this.messages], added: this.unsent.splice(0) };
  }

  private append(messages: Message[]): void {
    this.messages.push(...messages);
    this.tokens += estimateMessages(messages);
  }

  /** All becomes one message, since providers refuse reasoning and results whose earlier turns have changed. */
  private compact(): void {
    const { total, firstPrompt } = this.budget;
    const most =
      total < SMALL_WINDOW
        ? Math.max(total - TOKENS_TO_CONTINUE, total * 0.8)
        : total * SHARE_AFTER_COMPACTING;
    const first = redact(this.prompt(Math.min(firstPrompt, Math.floor(most * 0.5))));
    const text = `${first}\n\n${compact(this.entries, Math.floor(most) - estimateTokens(first))}`;
    [this.messages, this.tokens] = [[], 0];
    this.append([{ role: 'user', text }]);
    this.onCompacted();
  }
}
