import Mustache from 'mustache';
import type { Message } from '../domain/conversation';
import { redact } from '../domain/redact';

const TOKEN_RUNS = /([A-Z]?[a-z]+)|([A-Z]+(?![a-z]))|([ \t]+)|([!-/:-@[-`{-~]+)|([^\0-\x7f]+)|[^]/g;
const TOKENS_PER_MESSAGE = 8;

/** Errs high for every tokenizer in use: small vocabularies spend a token on each digit and each non-ASCII byte. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [, word, capitals, spaces, signs, nonAscii] of text.matchAll(TOKEN_RUNS)) {
    if (word) tokens += Math.ceil(word.length / 5);
    else if (capitals) tokens += Math.ceil(capitals.length / 2);
    else if (spaces) tokens += spaces === ' ' ? 0 : Math.ceil(spaces.length / 16);
    else if (signs) tokens += Math.ceil(signs.length * 0.7);
    else tokens += nonAscii ? Buffer.byteLength(nonAscii) : 1;
  }
  return tokens;
}

function estimateMessage(message: Message): number {
  const { calls = [], reasoning } = message.role === 'assistant' ? message : {};
  const texts = [message.text, ...calls.map(({ name, input }) => `${name} ${input}`)];
  // Much of it is a signature, which costs no tokens, so the estimate for text would be far too high.
  const thought = reasoning ? Math.ceil(JSON.stringify(reasoning).length / 4) : 0;
  return texts.reduce((sum, text) => sum + estimateTokens(text) + TOKENS_PER_MESSAGE, thought);
}

export const estimateMessages = (messages: readonly Message[]) =>
  messages.reduce((sum, message) => sum + estimateMessage(message), 0);

/** The largest count up to `most` for which `fits` is true. */
function largestFitting(most: number, fits: (count: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

const GAP = '\n[… left out …]\n';

/** Keeps the start and the end, where reports and logs say the most. */
export function cutMiddle(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const cut = (length: number) => {
    const head = text.slice(0, Math.ceil(length * 0.7)).replace(/[\ud800-\udbff]$/, '');
    const tail = text.slice(text.length - Math.floor(length * 0.3)).replace(/^[\udc00-\udfff]/, '');
    return head + GAP + tail;
  };
  const length = largestFitting(
    Math.min(text.length, tokens * 16),
    (count) => estimateTokens(cut(count)) <= tokens,
  );
  return length === 0 ? '' : cut(length);
}

/** A piece of a prompt that can shrink. */
export interface Part {
  /** Names it to the user when some of it is left out. */
  label: string;
  /** The share of the room that it is sure to get. The rest goes to the parts in their order. */
  share: number;
  /** The model's tools reach the rest, so leaving some out needs no notice. */
  canBeRead?: boolean;
  fit(tokens: number): { text: string; whole: boolean };
}

export function textPart(label: string, text: string, share: number): Part {
  const safe = redact(text);
  return {
    label,
    share,
    fit(tokens) {
      const kept = cutMiddle(safe, tokens);
      return { text: kept, whole: kept === safe };
    },
  };
}

/** Drops items from the end; only a first item that is too long by itself is cut. */
export function listPart(label: string, items: readonly string[], share: number, separator = '\n'): Part {
  const safe = items.map(redact);
  const first = (count: number) => safe.slice(0, count).join(separator);
  return {
    label,
    share,
    fit(tokens) {
      const count = largestFitting(safe.length, (some) => estimateTokens(first(some)) <= tokens);
      return { text: count > 0 ? first(count) : cutMiddle(first(1), tokens), whole: count === safe.length };
    },
  };
}

export type PromptValues = Record<string, Part | string | boolean>;

/** Fills a Mustache template without escaping. A variable with no value is an error. */
function render(template: string, values: Record<string, string | boolean>): string {
  const view = new Proxy(values, {
    has: () => true,
    get(_values, name: string) {
      if (!(name in values)) throw new Error(`The prompt uses {{${name}}}, which has no value.`);
      const value = values[name];
      // Inside a section Mustache would otherwise find names such as "search" on the string itself.
      return typeof value === 'string' && value ? { __proto__: null, toString: () => value } : value;
    },
  });
  return Mustache.render(template, view, {}, { escape: String }).trim();
}

/** Renders a template within `tokens`, and names the parts that had to shrink. */
export function fitPrompt(
  template: string,
  values: PromptValues,
  tokens: number,
): { text: string; leftOut: string[] } {
  const parts = Object.entries(values).filter(
    (entry): entry is [string, Part] => typeof entry[1] === 'object',
  );
  const fill = (texts: string[]) =>
    render(template, {
      ...(values as Record<string, string | boolean>),
      ...Object.fromEntries(parts.map(([name], index) => [name, texts[index] ?? ''])),
    });

  const fullest = parts.map(([, part]) => part.fit(tokens).text);
  const room = Math.max(
    0,
    tokens - estimateTokens(fill(fullest.map((text) => (text ? '0' : '')))) - 2 * parts.length,
  );
  const needs = fullest.map(estimateTokens);
  const shares = Math.max(
    1,
    parts.reduce((sum, [, part]) => sum + part.share, 0),
  );
  const sure = parts.map(([, part], index) =>
    Math.min(needs[index] ?? 0, Math.floor((room * part.share) / shares)),
  );

  let spare = room - sure.reduce((sum, count) => sum + count, 0);
  const leftOut: string[] = [];
  const texts = parts.map(([, part], index) => {
    const own = sure[index] ?? 0;
    const { text, whole } = part.fit(own + spare);
    spare += own - estimateTokens(text);
    if (!whole && !part.canBeRead) leftOut.push(part.label);
    return text;
  });
  return { text: fill(texts), leftOut };
}
