import { Priority } from '../domain/issue';
import type { Job } from '../domain/job';
import type { Profile, Usage } from '../domain/model';
import { failure } from '../domain/problem';
import { redact } from '../domain/redact';
import { estimateMessages, estimateTokens } from '../models/budget';
import type { ChatModel, Reply } from '../models/chat';
import type { StepModel } from '../stages/stage';
import type { Store } from '../store/store';
import type { ActivityReporter } from './activity';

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
      `The next call could pass this job’s cap of $${job.caps.dollars.toFixed(2)}; $${total.toFixed(2)} is spent. ` +
        'The work so far is kept. Raise the cap to go on.',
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
}

export function stepModel(model: ChatModel, scope: AttemptScope): StepModel {
  const { store, job, signal, activity } = scope;
  return {
    profile: model.profile,
    markEdit: (edit) => store.calls.markLast(scope.attemptId, edit),
    async ask(label, request) {
      signal.throwIfAborted();
      const messages = request.messages.map(({ role, text }) => ({ role, text: redact(text) }));
      const inputTokens = estimateMessages(messages);
      const maxTokens = affordableReply(store, job, model, inputTokens);
      const priority = -Priority.options.indexOf(store.issues.get(job.issueId).priority);
      const id = store.calls.begin(
        scope.attemptId,
        model.name,
        messages,
        usageOf(model.profile, inputTokens, 0),
      );
      scope.changed();
      activity.start(label, model.estimateMilliseconds(inputTokens, TYPICAL_REPLY_TOKENS));

      const began = Date.now();
      let streamed = '';
      const onText = (delta: string) => {
        streamed += delta;
        activity.update(label, delta);
      };
      const onWaiting = (why: string) =>
        activity.update(`${label}: ${why.charAt(0).toLowerCase()}${why.slice(1)}`);
      let reply: Reply;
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
      store.calls.end(id, { ...reply, reply: redact(reply.text) });
      scope.changed();
      signal.throwIfAborted();
      return reply;
    },
  };
}
