import type { Conversation, StepModel } from './model';
import type { Call } from '../domain/job/attempt';
import type { ToolUse } from '../domain/conversation';
import { Priority } from '../domain/issues/issue';
import type { Job } from '../domain/job/job';
import type { Profile, Usage } from '../domain/model';
import { failure } from '../domain/problem';
import { redact } from '../domain/redact';
import type { Instruction } from '../protocol/job-view';
import { estimateMessages, estimateTokens } from '../models/budget';
import type { ChatModel, ChatReply } from '../models/chat';
import type { Store } from '../store/store';
import type { ActivityReporter } from './activity';
import { earlierCalls } from './continuation';

/** Writing a prompt to a provider's cache costs this much more than reading it. */
const CACHE_SURCHARGE = 1.25;
/** A call is not worth making if the cap leaves room for fewer reply tokens than this. */
const SHORTEST_USEFUL_REPLY = 1000;
const TYPICAL_REPLY_TOKENS = 200;

const usageOf = ({ price }: Profile, inputTokens: number, outputTokens: number): Usage => ({
  inputTokens,
  outputTokens,
  dollars: price ? (inputTokens * price.input + outputTokens * price.output) / 1e6 : 0,
});

/** The longest reply that the job can pay for even in the worst case. */
function affordableReply(store: Store, job: Job, { name, profile }: ChatModel, inputTokens: number): number {
  const { total, mean } = store.calls.spend(job.id, name);
  const left = job.caps.dollars - total;
  const forReply = left - usageOf(profile, inputTokens, 0).dollars * CACHE_SURCHARGE;
  const tokens = profile.price?.output ? Math.floor((forReply * 1e6) / profile.price.output) : Infinity;
  // Earlier calls show what the provider really charges, whatever the estimate says.
  const unaffordable =
    mean > left || forReply < 0 || tokens < Math.min(SHORTEST_USEFUL_REPLY, profile.replyTokens);
  if (profile.price && unaffordable) {
    throw failure(
      `The next call could exceed this job’s cap of $${job.caps.dollars.toFixed(2)}; $${total.toFixed(2)} is spent. ` +
        'The work so far is kept. Raise the cap to continue.',
      { action: 'raiseCap', cap: 'dollars' },
    );
  }
  return Math.min(profile.replyTokens, tokens);
}

export interface AttemptScope {
  store: Store;
  job: Job;
  attemptId: string;
  signal: AbortSignal;
  activity: ActivityReporter;
  /** Stores have changed. It aborts `signal` if the job is no longer ours. */
  changed: () => void;
  /** The instructions that the step's prompts include. */
  told: Instruction[];
  /** Set once a request has failed, which leaves a conversation that can be continued. */
  wasCutShort?: boolean;
}

const redacted = (uses: ToolUse[]) => uses.map((use) => ({ ...use, input: redact(use.input) }));

/** One call, stored before it is sent and after it ends. */
async function call(
  model: ChatModel,
  scope: AttemptScope,
  number: number,
  ...[label, request, { added, titleOf }]: Parameters<Conversation['ask']>
): Promise<Pick<Call, 'id' | 'reply' | 'finish' | 'reasoning' | 'uses'>> {
  const { store, job, signal, activity } = scope;
  signal.throwIfAborted();
  const messages = request.messages.map((message) => ({ ...message, text: redact(message.text) }));
  const inputTokens =
    estimateMessages(messages) + estimateTokens(request.tools ? JSON.stringify(request.tools) : '');
  const maxTokens = Math.min(affordableReply(store, job, model, inputTokens), request.maxTokens ?? Infinity);
  const priority = -Priority.options.indexOf(store.issues.get(job.issueId).priority);
  const stored = added.map((message) => ({ ...message, text: redact(message.text) }));
  const id = store.transaction(() => {
    store.instructions.markRead(scope.told);
    return store.calls.begin(
      scope.attemptId,
      model.name,
      stored,
      usageOf(model.profile, inputTokens, 0),
      number,
    );
  });
  scope.changed();
  activity.start(
    label,
    model.estimateMilliseconds(
      estimateMessages(added.length > 0 ? added : messages.slice(-1)),
      TYPICAL_REPLY_TOKENS,
    ),
  );

  const began = Date.now();
  let streamed = '';
  const onText = (delta: string) => {
    streamed += delta;
    activity.update(label, delta);
  };
  const onWaiting = (why: string) =>
    activity.update(`${label}: ${why.charAt(0).toLowerCase()}${why.slice(1)}`);
  let reply: ChatReply;
  try {
    reply = await model.complete(
      { ...request, messages, maxTokens },
      { signal, priority, onText, onWaiting },
    );
  } catch (error) {
    // A call that was cut off is paid for as far as it got; one that was refused is not.
    const wasRead = streamed !== '' || signal.aborted;
    const usage = usageOf(model.profile, wasRead ? inputTokens : 0, estimateTokens(streamed));
    store.calls.end(id, { reply: redact(streamed), usage, milliseconds: Date.now() - began });
    throw error;
  } finally {
    activity.flush();
  }
  const uses = (reply.calls ?? []).map((one) => ({ ...one, title: titleOf?.(one) ?? one.name }));
  store.calls.end(id, { ...reply, reply: redact(reply.text), uses: redacted(uses) });
  scope.changed();
  signal.throwIfAborted();
  return { id, reply: reply.text, finish: reply.finish, reasoning: reply.reasoning, uses };
}

export function stepModel(model: ChatModel, scope: AttemptScope): StepModel {
  const { store, job, attemptId } = scope;
  const stored = earlierCalls(store, job).filter((one) => one.model === model.name);
  let conversations = 0;
  return {
    profile: model.profile,
    markEdit: (edit) => store.calls.markLast(attemptId, edit),
    converse() {
      const number = conversations++;
      const earlier = stored.filter(({ conversation }) => conversation === number);
      let lastId = earlier.findLast(({ finish }) => finish)?.id;
      let handed: Instruction[] = [];
      return {
        earlier,
        async ask(...asked) {
          scope.told.push(...handed.splice(0));
          const turn = await call(model, scope, number, ...asked).catch((error: unknown) => {
            scope.wasCutShort = true;
            throw error;
          });
          lastId = turn.id;
          return turn;
        },
        save(uses, state) {
          if (lastId !== undefined) store.calls.saveUses(attemptId, lastId, redacted(uses), state);
          scope.changed();
        },
        instructions() {
          // A continued conversation keeps its first prompt, which has none of the later instructions.
          const isInPrompt = ({ id }: Instruction) =>
            earlier.length === 0 && scope.told.some((one) => one.id === id);
          handed = store.instructions.unread(job.id).filter((one) => !isInPrompt(one));
          return handed.map(({ text }) => text);
        },
      };
    },
  };
}
