import type { ChatOptions } from './chat';
import type { Display } from './display';
import type { ReplyEnd, ProviderCall, ProviderModel } from './provider';
import { hideReasoning } from './reasoning';

/** Far more than any tokenizer averages, so only a server that ignores the limit gets there. */
const MAX_CHARACTERS_PER_TOKEN = 16;

export type ProviderRequest = Omit<ProviderCall, 'signal' | 'onText' | 'onWaiting' | 'onThinking'>;

export interface ReceivedReply {
  /** As it came, with any reasoning and markup. */
  text: string;
  ending: ReplyEnd;
  startedAt: number;
  firstTokenAt: number | undefined;
}

/** Sends a request once, and hangs up on a reply that does not end. */
export async function attempt(
  model: ProviderModel,
  request: ProviderRequest,
  display: Display,
  { signal, onWaiting }: ChatOptions,
): Promise<ReceivedReply> {
  const limit = (request.prefill?.length ?? 0) + request.maxTokens * MAX_CHARACTERS_PER_TOKEN;
  const connection = new AbortController();
  const startedAt = performance.now();
  let firstTokenAt: number | undefined;
  let text = '';
  let thinking = false;
  const onThinking = () => {
    firstTokenAt ??= performance.now();
    if (!thinking) onWaiting?.('Thinking');
    thinking = true;
  };
  const show = hideReasoning((delta) => display.take(delta), onThinking);
  const onText = (delta: string) => {
    if (!delta || signal.aborted || connection.signal.aborted) return;
    firstTokenAt ??= performance.now();
    const kept = delta.slice(0, limit - text.length);
    text += kept;
    show(kept);
    if (text.length >= limit) connection.abort();
  };

  display.restart();
  onWaiting?.('Waiting for the first token');
  let ending: ReplyEnd = { finish: 'length' };
  try {
    const reported = await model.complete({
      ...request,
      signal: AbortSignal.any([signal, connection.signal]),
      onText,
      onThinking,
      onWaiting: (label) => onWaiting?.(label),
    });
    if (text.length < limit) ending = reported;
  } catch (error) {
    if (text.length < limit) throw error;
  } finally {
    connection.abort();
  }
  signal.throwIfAborted();
  return { text, ending, startedAt, firstTokenAt };
}
