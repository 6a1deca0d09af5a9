import type { HtmlToTextOptions } from 'html-to-text';

const TAG = /<\/?([a-z][a-z\d]*)(?:\s[^<>]*)?\/?>/gi;
/** What a tracker's rich text editor writes. */
const FORMATTING =
  /^(div|p|br|hr|span|font|a|img|b|i|u|s|em|strong|strike|su[bp]|code|pre|blockquote|h[1-6]|[uo]l|li|table|thead|tbody|col|colgroup|t[rdh])$/i;
const END_OR_BREAK = /<\/(div|p|span|a|b|i|u|em|strong|pre|h[1-6]|li|td)>|<(br|img)\b[^<>]*>|&nbsp;/i;

const AS_TEXT: HtmlToTextOptions = {
  wordwrap: false,
  limits: { maxDepth: 100, ellipsis: '…' },
  selectors: [
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true, noAnchorUrl: true } },
    { selector: 'img[src^="data:"]', format: 'skip' },
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: 'tr', format: 'block' },
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
  ],
};

/** A report may also quote HTML, which must stay. Such a text has words around it, or other tags. */
const isWhollyFormatted = (cell: string) =>
  /^<(div|p|[uo]l|h[1-6])\b/i.test(cell) &&
  cell.endsWith('>') &&
  [...cell.matchAll(TAG)].every(([, name = '']) => FORMATTING.test(name));

/** Returns what turns a cell of rich text into plain text. `isExpected`: the sheet's tracker is known to write HTML. */
export async function richTextReader(sheet: string, isExpected: boolean): Promise<(cell: string) => string> {
  if (!END_OR_BREAK.test(sheet)) return (cell) => cell;
  const toText = (await import('html-to-text')).compile(AS_TEXT);
  // Azure DevOps also has fields in Markdown, where backticks quote code.
  const isHtml = (cell: string) =>
    END_OR_BREAK.test(cell) && (isWhollyFormatted(cell) || (isExpected && !/`[^`]*</.test(cell)));
  return (cell) =>
    isHtml(cell)
      ? toText(cell)
          .replaceAll('\u00a0', ' ')
          .replace(/^\s*\n/, '')
          .trimEnd()
      : cell;
}
