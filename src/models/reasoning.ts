const OPEN = '<think>';
const CLOSE = '</think>';

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Whether a closing tag between these two texts is part of the answer: in a string, in code, or talked about. */
function isQuoted(before: string, after: string): boolean {
  const line = before.slice(before.lastIndexOf('\n') + 1).replaceAll(/\\./g, '');
  return (
    before.includes(OPEN) ||
    count(before, /^[ \t]*```/gm) % 2 === 1 ||
    count(before, /^<{5,} SEARCH/gm) > count(before, /^>{5,} REPLACE/gm) ||
    count(line, /"/g) % 2 === 1 ||
    count(line, /`/g) % 2 === 1 ||
    (/[\s'(]$/.test(line) && line.trim() !== '' && !/^[ \t]*(?:[\r\n{[]|```|$)/.test(after))
  );
}

/** Removes a leading reasoning block. Some chat templates write the opening tag themselves, so it may be absent. */
export function withoutReasoning(text: string): string {
  const close = text.indexOf(CLOSE);
  const opened = text.trimStart().startsWith(OPEN);
  if (close < 0) return opened ? '' : text;
  const after = text.slice(close + CLOSE.length);
  if (!opened && isQuoted(text.slice(0, close), after)) return text;
  return after.replace(/^(?:[ \t]*\r?\n)+/, '');
}

/** Passes streamed text on, holding back a reasoning block at its start. */
export function hideReasoning(show: (delta: string) => void, onReasoning: () => void) {
  let state: 'undecided' | 'reasoning' | 'answering' = 'undecided';
  let held = '';
  return (delta: string): void => {
    held += delta;
    if (state === 'undecided') {
      const start = held.trimStart();
      if (start.length < OPEN.length && OPEN.startsWith(start)) return;
      state = start.startsWith(OPEN) ? 'reasoning' : 'answering';
      if (state === 'reasoning') onReasoning();
    }
    if (state === 'reasoning') {
      const close = held.indexOf(CLOSE);
      held = close < 0 ? held.slice(-CLOSE.length) : held.slice(close + CLOSE.length).trimStart();
      if (close < 0) return;
      state = 'answering';
    }
    if (held) show(held);
    held = '';
  };
}
