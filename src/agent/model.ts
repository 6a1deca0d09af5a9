import type { Call } from '../domain/job/attempt';
import type { Message, ToolCall, ToolUse } from '../domain/conversation';
import type { Profile } from '../domain/model';
import type { ChatRequest } from '../models/chat';

export type TurnRequest = Omit<ChatRequest, 'maxTokens'> & { maxTokens?: number };

/** A reply, and what its tool calls have returned so far. */
export type Turn = Pick<Call, 'reply' | 'finish' | 'reasoning' | 'uses'>;

/** One conversation's access to the model and the store. */
export interface Conversation {
  /** Its calls so far, if an earlier attempt was stopped in the middle of it. */
  earlier: Call[];
  /** `added` is what the request has beyond the earlier calls and their results. */
  ask(
    label: string,
    request: TurnRequest,
    more: { added: Message[]; titleOf?: (call: ToolCall) => string },
  ): Promise<Turn>;
  /** Stores the last turn's tool calls as they stand. */
  save(uses: ToolUse[], state: unknown): void;
  /** What the user has said that no request has included yet. The next `ask` marks it as read. */
  instructions(): string[];
}

/** The model of one step. */
export interface StepModel {
  profile: Profile;
  converse(): Conversation;
  /** Records what became of the edits in its last reply. */
  markEdit(edit: NonNullable<Call['edit']>): void;
}
