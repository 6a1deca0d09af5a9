import os from 'node:os';
import type { Effort, Profile } from '../domain/model';
import type { ModelFacts } from './provider';

const BILLION = 1e9;

const modest: Profile = {
  window: 8192,
  replyTokens: 4096,
  contextLines: 150,
  tools: 'text',
  turns: 30,
  tries: 3,
  images: false,
  effort: 'medium',
  small: false,
};
const small: Profile = {
  ...modest,
  replyTokens: 1024,
  contextLines: 400,
  tools: 'none',
  editFormat: 'whole-function',
  tries: 5,
  effort: 'none',
  small: true,
};
const capable: Profile = { ...modest, window: 16_384, turns: 50 };
const strong: Profile = { ...capable, window: 32_768 };
const frontier: Profile = { ...strong, window: 200_000, replyTokens: 16_384, contextLines: 200, turns: 80 };

/** Left to itself, a small model samples too freely to copy code. */
export const SMALL_TEMPERATURE = 0.2;
/** For reasoning and answer together. OpenAI advises at least 25,000. */
const REASONING_REPLY = { local: 8192, hosted: 32_000 };
/** The part of a reply that may go to reasoning, where a provider takes a number of tokens. */
const REASONING_SHARE: Record<Effort, number> = { none: 0, low: 0.25, medium: 0.5, high: 0.75 };

export const reasoningTokens = (effort: Effort, maxTokens: number) =>
  Math.floor(maxTokens * REASONING_SHARE[effort]);

/** All of it, not what is free now: a window that changed would make the server load the model again. */
export const machineMemory = () => Math.min(os.totalmem(), process.constrainedMemory() || Infinity);

/** Reads a size such as `7b`, `1.7B` or `135M` from a name or label. A few million, as in `-1m`, is a window. */
export function parametersIn(label: string): number | undefined {
  return [...label.matchAll(/(?<![a-z\d.])(\d{1,4}(?:\.\d{1,2})?)([bm])(?![a-z\d])/gi)]
    .map(([, count, unit]) => Number(count) * (unit?.toLowerCase() === 'b' ? BILLION : 1e6))
    .find((parameters) => parameters >= 50e6);
}

function classOf({ parameters, hosted, window }: ModelFacts): Profile {
  if (parameters === undefined) return hosted ? (window ? frontier : strong) : modest;
  if (parameters < 2.9 * BILLION) return small;
  if (parameters < 12 * BILLION) return modest;
  if (parameters < 26 * BILLION) return capable;
  return hosted && window && parameters >= 100 * BILLION ? frontier : strong;
}

/** The largest window that leaves room for the weights, and for the editor and the tests beside them. */
function windowWithin(memory: number, parameters: number, bytes = parameters * 0.6): number {
  const room = memory * 0.9 - 3.5e9 - bytes;
  // Close to what Llama's and Qwen's models take, from 3B to 70B.
  const bytesPerToken = 50_000 * Math.sqrt(parameters / BILLION);
  return [strong.window, capable.window].find((window) => window * bytesPerToken <= room) ?? modest.window;
}

function windowOf(facts: ModelFacts, usual: Profile): number {
  const { window, memory, parameters } = facts;
  if (usual.small || window === undefined) return Math.min(usual.window, window ?? Infinity);
  if (memory && parameters) return Math.min(window, windowWithin(memory, parameters, facts.bytes));
  return Math.min(window, Math.max(usual.window, strong.window));
}

/** A local model gets the window that memory allows, not all that it was trained for. */
export function profileOf(facts: ModelFacts, corrections: Partial<Profile> = {}, effort?: Effort): Profile {
  const usual = classOf(facts);
  const window = corrections.window ?? windowOf(facts, usual);
  const reasons = facts.reasons && (facts.hosted || !usual.small);
  const wantedReply = reasons ? REASONING_REPLY[facts.hosted ? 'hosted' : 'local'] : usual.replyTokens;
  return {
    ...usual,
    window,
    ...(!usual.small && {
      tools: facts.tools ? 'native' : 'text',
      images: facts.images ?? false,
      effort: effort ?? usual.effort,
    }),
    replyTokens: Math.min(wantedReply, Math.floor(window / 4), facts.outputTokens ?? Infinity),
    contextLines: Math.min(usual.contextLines, Math.floor((window * 400) / 8192)),
    ...(facts.price && { price: facts.price }),
    ...corrections,
  };
}
