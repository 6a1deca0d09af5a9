import type { Profile } from '../domain/model';
import type { ModelFacts } from './provider';

const BILLION = 1e9;

const modest: Profile = {
  window: 8192,
  replyTokens: 2048,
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
const capable: Profile = { ...modest, window: 16_384, replyTokens: 4096, turns: 50 };
const strong: Profile = { ...capable, window: 32_768 };
const frontier: Profile = { ...strong, window: 200_000, replyTokens: 16_384, contextLines: 200, turns: 80 };

/** Reads a size such as `7b`, `1.7B` or `135M` from a name or label. */
export function parametersIn(label: string): number | undefined {
  const [, count, unit] = /(?<![a-z\d.])(\d{1,4}(?:\.\d{1,2})?)([bm])(?![a-z\d])/i.exec(label) ?? [];
  return count && unit ? Number(count) * (unit.toLowerCase() === 'b' ? BILLION : 1e6) : undefined;
}

function classOf({ parameters, hosted, window }: ModelFacts): Profile {
  if (parameters === undefined) return hosted ? (window ? frontier : strong) : modest;
  if (parameters < 2.9 * BILLION) return small;
  if (parameters < 12 * BILLION) return modest;
  if (parameters < 26 * BILLION) return capable;
  return hosted && window && parameters >= 100 * BILLION ? frontier : strong;
}

/** A local model gets a window that suits its size, not all that it was trained for: a window costs memory. */
export function profileOf(facts: ModelFacts, corrections: Partial<Profile> = {}): Profile {
  const usual = classOf(facts);
  const window = corrections.window ?? Math.min(usual.window, facts.window ?? Infinity);
  const wantedReply = facts.reasons ? Math.max(usual.replyTokens, 8192) : usual.replyTokens;
  return {
    ...usual,
    window,
    ...(!usual.small && { tools: facts.tools ? 'native' : 'text', images: facts.images ?? false }),
    replyTokens: Math.min(wantedReply, Math.floor(window / 4), facts.outputTokens ?? Infinity),
    contextLines: Math.min(usual.contextLines, Math.floor((window * 400) / 8192)),
    ...(facts.price && { price: facts.price }),
    ...corrections,
  };
}
