import type PQueue from 'p-queue';
import type { ModelName, Profile } from '../domain/model';
import { answerOf } from './answer';
import { attempt, type ProviderRequest, type ReceivedReply } from './attempt';
import type { ChatModel, ChatOptions, ChatRequest, ChatReply } from './chat';
import { Display } from './display';
import { historyFor, signed, withIds } from './history';
import type { ProviderModel } from './provider';
import { shapeOnly } from './providers/schema';
import { RefusedPart, withRetries } from './retry';
import type { Speeds } from './speed';
import { withToolsAsText } from './tools/as-text';
import { usageOf } from './usage';

type Refused = ReadonlySet<RefusedPart['part']>;

/** Gives every provider's model the same behaviour: queued, bounded, retried, able to call tools, priced and timed. */
export class QueuedModel implements ChatModel {
  private refusesTools = false;

  constructor(
    readonly name: ModelName,
    readonly profile: Profile,
    private readonly model: ProviderModel,
    private readonly queue: PQueue,
    private readonly speeds: Speeds,
  ) {}

  complete(request: ChatRequest, options: ChatOptions): Promise<ChatReply> {
    if (this.queue.pending >= this.queue.concurrency) options.onWaiting?.('Queued behind another request');
    return this.queue.add(() => this.run(request, options), {
      priority: options.priority ?? 0,
      signal: options.signal,
    });
  }

  estimateMilliseconds(inputTokens: number, outputTokens: number): number | undefined {
    return this.speeds.estimate(this.name, inputTokens, outputTokens);
  }

  private async run(request: ChatRequest, options: ChatOptions): Promise<ChatReply> {
    const started = performance.now();
    const display = new Display((delta) => options.onText?.(delta), !!request.tools?.length);
    const received = await this.receive(request, display, options, new Set());
    const ended = performance.now();

    const { ending, startedAt, firstTokenAt } = received;
    const usage = usageOf(received, request, this.profile.price);
    const { text, calls, finish } = answerOf(received, request);
    display.finish(text);
    // A server holds a call back until it is whole, so a reply that is only calls tells nothing of speed.
    if (firstTokenAt !== undefined)
      await this.speeds.record(this.name, {
        reading: ending.reading ?? { tokens: usage.inputTokens, milliseconds: firstTokenAt - startedAt },
        writing: { tokens: usage.outputTokens, milliseconds: ended - firstTokenAt },
      });
    return {
      text,
      ...(calls.length > 0 && { calls: withIds(calls, request.messages) }),
      ...(ending.reasoning?.length && { reasoning: signed(ending.reasoning, this.name) }),
      finish,
      usage,
      milliseconds: Math.round(ended - started),
    };
  }

  private async receive(
    request: ChatRequest,
    display: Display,
    options: ChatOptions,
    refused: Refused,
  ): Promise<ReceivedReply> {
    const sent = this.requestFor(request, refused);
    try {
      return await withRetries(() => attempt(this.model, sent, display, options), options);
    } catch (error) {
      if (!(error instanceof RefusedPart) || refused.has(error.part)) throw error;
      this.refusesTools ||= error.part === 'tools';
      return this.receive(request, display, options, new Set([...refused, error.part]));
    }
  }

  private requestFor({ tools: offered = [], ...request }: ChatRequest, refused: Refused): ProviderRequest {
    const { window, small, effort } = this.profile;
    const isNative = this.profile.tools === 'native' && !this.refusesTools && !refused.has('call');
    const fitsSchema = !request.schema || (isNative && this.model.facts.toolsBesideSchema);
    const tools = fitsSchema ? offered.map((tool) => ({ ...tool, schema: shapeOnly(tool.schema) })) : [];
    const history = historyFor(refused.has('reasoning') ? undefined : this.name, request.messages);
    return {
      ...request,
      // Some servers refuse a history with calls in it unless tools are offered.
      ...(isNative && tools.length > 0
        ? { messages: history, tools }
        : { messages: withToolsAsText(history, tools) }),
      effort: request.effort ?? effort,
      window,
      small,
    };
  }
}
