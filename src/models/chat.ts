import type { Image, Message, Reasoning, ToolCall } from '../domain/conversation';
import type { Effort, ModelName, Profile, Usage } from '../domain/model';

export interface ToolDescription {
  name: string;
  description: string;
  /** A JSON Schema of its input. */
  schema: Record<string, unknown>;
}

export interface ChatRequest {
  messages: Message[];
  tools?: ToolDescription[];
  /** They go with the first user message. Only a model whose profile has `images` is sent any. */
  images?: Image[];
  /** Reasoning counts against it. */
  maxTokens: number;
  /** Absent: the profile's. */
  effort?: Effort;
  /** Absent: the model's own. Dropped where the provider refuses it. */
  temperature?: number;
  /**
   * A JSON Schema. It guides sampling at best, so describe the fields in the prompt and validate the reply.
   * A provider that cannot take it beside `tools` leaves those out.
   */
  schema?: Record<string, unknown>;
  /** The start of the reply, which the reply's text includes. Ignored where the provider has no way to do it. */
  prefill?: string;
  /**
   * A reply that is nearly right, `prefill` included. A provider that sees the model's probabilities changes it in
   * one place: the likeliest that this request has not had yet. Others sample as usual.
   */
  draft?: string;
  /** The reply ends before the first of these. */
  stop?: string[];
}

/** A person waits for a chat's answer, so it goes ahead of every job, whose priority is 0 or less. */
export const CHAT_PRIORITY = 1;

export interface ChatOptions {
  /** Aborting closes the request at once, and the call rejects with the signal's reason. */
  signal: AbortSignal;
  /** For display only: the reply's own text is the one to use. */
  onText?: (delta: string) => void;
  /** Says why nothing is streaming yet. */
  onWaiting?: (label: string) => void;
  /** Among requests that wait for one server, the highest goes first. */
  priority?: number;
}

export interface ChatReply {
  /** Never contains the model's reasoning, or the markup of a tool call. */
  text: string;
  /** Their ids are unique in a conversation. */
  calls?: ToolCall[];
  reasoning?: Reasoning;
  finish: 'stop' | 'length';
  usage: Usage;
  /** Without the time spent queued. */
  milliseconds: number;
}

export interface ChatModel {
  name: ModelName;
  profile: Profile;
  complete(request: ChatRequest, options: ChatOptions): Promise<ChatReply>;
  /** From the speed of earlier replies; undefined before the first. */
  estimateMilliseconds(inputTokens: number, outputTokens: number): number | undefined;
}
