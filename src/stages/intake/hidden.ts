const TOKEN =
  /<!--|\n[ \t]*(?=\n)|<(\/?)([a-z][\w-]{0,40})((?:\s(?:[^<>"']|"[^"<]{0,500}"|'[^'<]{0,500}'){0,500})?)>/gi;
const ATTRIBUTE = /([^\s=]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?/g;
const HIDING_STYLE = /display:\s*none|visibility:\s*hidden|font-size:\s*0(?![.\d])/i;
const VOID_ELEMENT = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const LINE_START = /(?<=^[ \t>]{0,20})/my;
const BLANK_LINE = /\n[ \t]*\n/;

interface Opening {
  start: number;
  end: number;
  paragraph: number;
  hides: boolean;
}

const hides = (attributes: string) =>
  [...attributes.matchAll(ATTRIBUTE)].some(
    ([, name = '', value = '']) =>
      /^hidden$/i.test(name) || (/^style$/i.test(name) && HIDING_STYLE.test(value)),
  );

/** As in Markdown, only what starts a line can reach past its paragraph. */
function startsLine(text: string, at: number): boolean {
  LINE_START.lastIndex = at;
  return LINE_START.test(text);
}

function endOfComment(text: string, start: number): number | undefined {
  const end = text.indexOf('-->', start + 2);
  if (end < 0) return undefined;
  const inside = text.slice(start, end);
  const gap = inside.search(BLANK_LINE);
  // The end may be that of another comment, paragraphs later.
  return gap < 0 || (startsLine(text, start) && !inside.includes('<!--', gap)) ? end + 3 : undefined;
}

/**
 * Replaces the comments and hidden elements that have both a start and an end. A tag that stands alone hides
 * nothing, and is likely what the report is about. `hasUnclosed`: one of those may hide the rest in a browser.
 */
export function replaceHidden(
  text: string,
  replacement: () => string,
): { text: string; hasUnclosed: boolean } {
  const spans: { start: number; end: number }[] = [];
  const open = new Map<string, Opening[]>();
  const tokens = new RegExp(TOKEN);
  let [paragraph, hasUnclosed] = [0, false];
  for (let token; (token = tokens.exec(text));) {
    const [whole, slash, tag, attributes = ''] = token;
    const [start, end, name] = [token.index, tokens.lastIndex, tag?.toLowerCase()];
    if (whole === '<!--') {
      const closed = endOfComment(text, start);
      if (closed) spans.push({ start, end: (tokens.lastIndex = closed) });
      else hasUnclosed ||= startsLine(text, start);
    } else if (!name) paragraph++;
    else if (slash) {
      const opening = open.get(name)?.pop();
      const reaches = opening?.hides && (opening.paragraph === paragraph || startsLine(text, opening.start));
      if (!reaches || !text.slice(opening.end, start).trim()) continue;
      while ((spans.at(-1)?.start ?? -1) > opening.start) spans.pop();
      spans.push({ start: opening.start, end });
    } else if (!VOID_ELEMENT.test(name) && !attributes.endsWith('/')) {
      const opening = { start, end, paragraph, hides: hides(attributes) };
      if (!open.get(name)?.push(opening)) open.set(name, [opening]);
    }
  }
  hasUnclosed ||= [...open.values()].flat().some((one) => one.hides && startsLine(text, one.start));

  let [shown, done] = ['', 0];
  for (const { start, end } of spans) {
    shown += text.slice(done, start) + replacement();
    done = end;
  }
  return { text: shown + text.slice(done), hasUnclosed };
}
