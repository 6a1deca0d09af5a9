import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

/** More than this is never read: parsing it would hold up the editor, and no prompt takes so much of a report. */
const LONGEST_REPORT = 100_000;

const INVISIBLE = /[\u200b\u2060-\u2064\ufeff\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
const HTML_COMMENT = /<!--[^]*?(?:-->|$)/g;
const HIDDEN_ELEMENT =
  /<(\w+)\s[^<>]{0,300}?(?:(?<=\s)hidden(?=[\s=>])|display:\s*none|visibility:\s*hidden|font-size:\s*0(?![.\d]))[^<>]{0,300}>[^]*?(?:<\/\1>|$)/gi;
const COMMENT_DEFINITION = /^\[[^\]\n]{0,40}\]: (?:#|<>) .*$/gm;
const IMAGE = /!\[[^\]\n]{0,1000}\]\([^)\n]{0,2000}\)|<(?:img|video)\s[^<>]{0,2000}>/gi;
const TEMPLATE_CHECKBOX =
  /^[ \t]*[-*] \[[ xX]\] (?:Yes, )?(?:I|I've|I'm|I'd|This (?:issue|bug) (?:is|has))\b.*$/gm;
const NO_RESPONSE = /^_No response_[ \t]*$/gm;
const FOLD = /<\/?(?:details|summary)>/gi;

/** Text with some spans set aside behind numbered marks. */
export interface Masked {
  text: string;
  spans: string[];
}

export function mask(masked: Masked, span: string): string {
  return `⟦${masked.spans.push(span)}⟧`;
}

export const unmask = (text: string, spans: string[]): string =>
  text.replace(/⟦(\d+)⟧/g, (mark, number: string) => spans[Number(number) - 1] ?? mark);

function codeNodes(node: Nodes): Nodes[] {
  if (node.type === 'code' || node.type === 'inlineCode') return [node];
  return 'children' in node ? node.children.flatMap(codeNodes) : [];
}

/** Sets code aside, so that nothing done to the prose touches it. */
export function maskCode(markdown: string): Masked {
  const masked: Masked = { text: '', spans: [] };
  const prose = (text: string) => text.replace(/⟦/g, (bracket) => mask(masked, bracket));
  let done = 0;
  for (const { position } of codeNodes(fromMarkdown(markdown))) {
    const [start = done, end = done] = [position?.start.offset, position?.end.offset];
    masked.text += prose(markdown.slice(done, start)) + mask(masked, markdown.slice(start, end));
    done = end;
  }
  masked.text += prose(markdown.slice(done));
  return masked;
}

function withoutEmptySections(text: string): string {
  const lines = text.split('\n');
  const depth = (line: string) => /^(#{1,6}) /.exec(line)?.[1]?.length ?? Infinity;
  let nextDepth = 0;
  for (let index = lines.length - 1; index > 0; index--) {
    const line = lines[index] ?? '';
    if (depth(line) !== Infinity && nextDepth <= depth(line)) lines[index] = '';
    else if (line.trim()) nextDepth = depth(line);
  }
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

const count = (number: number, one: string, many: string) => (number === 1 ? one : `${number} ${many}`);

/** The report as its readers saw it, less the template around it. Code in it is left as it is. */
export function cleanReport(report: string): { text: string; notices: string[] } {
  const notices: string[] = [];
  let whole = report.replace(/\r\n?/g, '\n');
  if (whole.length > LONGEST_REPORT) {
    whole = `${whole.slice(0, LONGEST_REPORT * 0.7)}\n[… left out …]\n${whole.slice(-LONGEST_REPORT * 0.3)}`;
    notices.push('The middle of this very long report went unread.');
  }
  const visible = whole.replace(INVISIBLE, '');
  if (visible !== whole.replace(/^\ufeff/, ''))
    notices.push('Invisible characters were dropped from the report.');

  const { text, spans } = maskCode(visible);
  let [hidden, images] = [0, 0];
  const dropHidden = () => (hidden++, '');
  const prose = text
    .replace(HTML_COMMENT, dropHidden)
    .replace(HIDDEN_ELEMENT, dropHidden)
    .replace(COMMENT_DEFINITION, dropHidden)
    .replace(IMAGE, () => (images++, '[screenshot]'))
    .replace(TEMPLATE_CHECKBOX, '')
    .replace(NO_RESPONSE, '')
    .replace(FOLD, '');
  if (hidden > 0)
    notices.push(
      `${count(hidden, 'A hidden passage was', 'hidden passages were')} dropped; no model saw it.`,
    );
  if (images > 0) {
    notices.push(
      `${count(images, 'A screenshot', 'screenshots')} went unread. Put any text that matters in the issue.`,
    );
  }
  return { text: unmask(withoutEmptySections(prose), spans), notices };
}
