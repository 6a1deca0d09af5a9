import { HARMONY_STARTS } from './harmony';

const OPEN = '<think>';
const CLOSE = '</think>';
/** How the families of models open and close their reasoning. */
const BLOCKS = [
  [OPEN, CLOSE],
  ['[THINK]', '[/THINK]'],
  ['<thought>', '</thought>'],
  ['<seed:think>', '</seed:think>'],
  ['<|channel>thought', '<channel|>'],
] as const;
const STARTS = [...BLOCKS.map(([open]) => open), ...HARMONY_STARTS];

const closingOf = (text: string) => BLOCKS.find(([open]) => text.trimStart().startsWith(open))?.[1];

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Whether a closing tag between these two texts is part of the answer: in a string, in code, or talked about. */
function isQuoted(before: string, after: string): boolean {
  const line = before.slice(before.lastIndexOf('\n') + 1).replaceAll(/\\./g, '');
  return (
    before.includes(OPEN) ||
    (/<parameter=|<arg_value>/.test(before) && /<(\/?)(?:parameter|arg_value)/.exec(after)?.[1] === '/') ||
    count(before, /^[ \t]*```/gm) % 2 === 1 ||
    count(before, /^<{5,} SEARCH/gm) > count(before, /^>{5,} REPLACE/gm) ||
    count(line, /"/g) % 2 === 1 ||
    count(line, /`/g) % 2 === 1 ||
    (/[\s'(]$/.test(line) && line.trim() !== '' && !/^[ \t]*(?:[\r\n{[]|```|$)/.test(after))
  );
}

/** Removes a leading reasoning block. Some chat templates write the opening tag themselves, so it may be absent. */
export function withoutReasoning(text: string): string {
  const opened = closingOf(text);
  const tag = opened ?? CLOSE;
  const close = text.indexOf(tag);
  if (close < 0) return opened ? '' : text;
  const after = text.slice(close + tag.length);
  if (!opened && isQuoted(text.slice(0, close), after)) return text;
  return after.replace(/^(?:[ \t]*\r?\n)+/, '');
}

/** Passes streamed text on, holding back a reasoning block at its start, and the whole of a reply in channels. */
export function hideReasoning(show: (delta: string) => void, onReasoning: () => void) {
  let state: 'undecided' | 'reasoning' | 'answering' = 'undecided';
  let held = '';
  let answered = false;
  let tag: string | undefined;
  return (delta: string): void => {
    held += delta;
    if (state === 'undecided') {
      const start = held.trimStart();
      if (STARTS.some((open) => start.length < open.length && open.startsWith(start))) return;
      state = STARTS.some((open) => start.startsWith(open)) ? 'reasoning' : 'answering';
      tag = closingOf(start);
      if (state === 'reasoning') onReasoning();
    }
    if (state === 'reasoning') {
      if (!tag) return;
      const close = held.indexOf(tag);
      held = close < 0 ? held.slice(-tag.length) : held.slice(close + tag.length).trimStart();
      if (close < 0) return;
      state = 'answering';
    }
    // The blank lines after a block may come in a later piece.
    if (tag && !answered) held = held.trimStart();
    answered ||= held !== '';
    if (held) show(held);
    held = '';
  };
}
