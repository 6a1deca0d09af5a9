import type { ListedModel } from '../domain/catalog';
import type { Reasoning } from '../domain/conversation';
import type { Effort, Profile } from '../domain/model';
import type { ChatRequest } from './chat';

/** What a provider can tell about a model. The profile is worked out from it. */
export interface ModelFacts {
  /** The most tokens that it can take. */
  window?: number;
  /** The most tokens that it can write in one reply. */
  outputTokens?: number;
  parameters?: number;
  /** The size of its weights. */
  bytes?: number;
  /** The memory of the machine that runs it, where that is known and the window is ours to choose. */
  memory?: number;
  hosted: boolean;
  /** It has tool calls of its own, as far as is known. */
  tools?: boolean;
  /** A request may offer tools and give a schema as well. */
  toolsBesideSchema?: boolean;
  images?: boolean;
  /** It may reason before it answers, which takes room in its reply. */
  reasons?: boolean;
  price?: Profile['price'];
}

/** It has `tools` only if the provider is to offer them in its own way, and then at least one. */
export interface ProviderCall extends ChatRequest {
  /** The profile's window, for providers that must be told. */
  window: number;
  small: boolean;
  effort: Effort;
  signal: AbortSignal;
  /**
   * Takes the reply piece by piece. A provider that honours `prefill` passes that first. One that does not must
   * leave out `stop` too, or a reply could end at the very opening that the prefill stood for.
   */
  onText: (delta: string) => void;
  /** Called whenever reasoning arrives. */
  onThinking: () => void;
  onWaiting: (label: string) => void;
}

/** A tool call as it came. Some servers give no id, or the same one each time. */
export interface WrittenCall {
  id?: string;
  name: string;
  input: string;
}

/** How a reply ended. Counts that are left out are estimated from the text. */
export interface ReplyEnd {
  finish: 'stop' | 'length';
  calls?: WrittenCall[];
  /** Comes back in the history of later calls to this model, and of no other. */
  reasoning?: Reasoning;
  inputTokens?: number;
  outputTokens?: number;
  /** Those of the input that were read from the provider's cache, and that it charges for writing there. */
  cachedTokens?: number;
  cacheWrittenTokens?: number;
  /** What reading the prompt took, without loading the model. */
  reading?: { tokens: number; milliseconds: number };
}

export interface ProviderModel {
  facts: ModelFacts;
  complete(call: ProviderCall): Promise<ReplyEnd>;
}

/**
 * A source of chat models. Names here have no `PROVIDER:` in front. Failures are problems with a remedy.
 * Queueing, retrying, bounding the output, reading markup and pricing are done for every provider alike, elsewhere.
 */
export interface ChatProvider {
  list(signal: AbortSignal): Promise<ListedModel[]>;
  open(name: string, signal: AbortSignal): Promise<ProviderModel>;
}
