import type PQueue from 'p-queue';
import type { ModelName, Profile } from '../domain/model';
import type { ChatModel, ChatOptions, ChatRequest, Reply } from './chat';
import { historyFor, signed, withIds } from './history';
import type { Ending, ProviderModel } from './provider';
import { hideReasoning, withoutReasoning } from './reasoning';
import type { Speeds } from './speed';

/** Far more than any tokenizer averages, so only a server that ignores the limit gets there. */
const MOST_CHARACTERS_PER_TOKEN = 16;
const USUAL_CHARACTERS_PER_TOKEN = 3.5;

const tokensIn = (characters: number) => Math.ceil(characters / USUAL_CHARACTERS_PER_TOKEN);

/** Gives every provider's model the same behaviour: queued, bounded, free of reasoning, priced and timed. */
export class QueuedModel implements ChatModel {
  constructor(
    readonly name: ModelName,
    readonly profile: Profile,
    private readonly model: ProviderModel,
    private readonly queue: PQueue,
    private readonly speeds: Speeds,
  ) {}

  complete(request: ChatRequest, options: ChatOptions): Promise<Reply> {
    if (this.queue.pending >= this.queue.concurrency) options.onWaiting?.('Queued behind another request');
    return this.queue.add(() => this.run(request, options), {
      priority: options.priority ?? 0,
      signal: options.signal,
    });
  }

  estimateMilliseconds(inputTokens: number, outputTokens: number): number | undefined {
    return this.speeds.estimate(this.name, inputTokens, outputTokens);
  }

  private async run(request: ChatRequest, options: ChatOptions): Promise<Reply> {
    const started = performance.now();
    const { text, ending, firstTextAt } = await this.receive(request, options);
    const ended = performance.now();

    const promptLength = request.messages.reduce((sum, message) => sum + message.text.length, 0);
    const inputTokens = ending.inputTokens ?? tokensIn(promptLength);
    const outputTokens = ending.outputTokens ?? Math.min(request.maxTokens, tokensIn(text.length));
    if (firstTextAt !== undefined)
      await this.speeds.record(this.name, {
        reading: ending.reading ?? { tokens: inputTokens, milliseconds: firstTextAt - started },
        writing: { tokens: outputTokens, milliseconds: ended - firstTextAt },
      });

    const { input = 0, output = 0 } = this.profile.price ?? {};
    const dollars = ((ending.billedInputTokens ?? inputTokens) * input + outputTokens * output) / 1e6;
    const answer = withoutReasoning(text);
    const stopAt = firstStop(answer, request);
    return {
      text: answer.slice(0, stopAt),
      ...(ending.calls?.length && { calls: withIds(ending.calls, request.messages) }),
      ...(ending.reasoning?.length && { reasoning: signed(ending.reasoning, this.name) }),
      finish: stopAt === undefined ? ending.finish : 'stop',
      usage: { inputTokens, outputTokens, dollars },
      milliseconds: Math.round(ended - started),
    };
  }

  private async receive(request: ChatRequest, { signal, onText, onWaiting }: ChatOptions) {
    const limit = (request.prefill?.length ?? 0) + request.maxTokens * MOST_CHARACTERS_PER_TOKEN;
    const connection = new AbortController();
    const show = hideReasoning(
      (delta) => onText?.(delta),
      () => onWaiting?.('Thinking'),
    );
    let text = '';
    let firstTextAt: number | undefined;
    const take = (delta: string) => {
      if (!delta || signal.aborted || connection.signal.aborted) return;
      firstTextAt ??= performance.now();
      const kept = delta.slice(0, limit - text.length);
      text += kept;
      show(kept);
      if (text.length >= limit) connection.abort();
    };

    onWaiting?.('Waiting for the first token');
    let ending: Ending = { finish: 'length' };
    try {
      const reported = await this.model.complete({
        ...request,
        messages: historyFor(this.name, request.messages),
        window: this.profile.window,
        signal: AbortSignal.any([signal, connection.signal]),
        onText: take,
        onWaiting: (label) => onWaiting?.(label),
      });
      if (text.length < limit) ending = reported;
    } catch (error) {
      if (text.length < limit) throw error;
    } finally {
      connection.abort();
    }
    signal.throwIfAborted();
    return { text, ending, firstTextAt };
  }
}

/** Not every provider takes stop strings, so they are applied here as well. */
function firstStop(answer: string, { stop = [], prefill = '' }: ChatRequest): number | undefined {
  // Where a prefill was ignored the model writes the same opening itself, and that must not end the reply.
  const opening = answer.indexOf(prefill);
  const from = opening < 0 ? answer.length : opening + prefill.length;
  const places = stop.map((text) => answer.indexOf(text, from)).filter((place) => place >= 0);
  return places.length > 0 ? Math.min(...places) : undefined;
}
