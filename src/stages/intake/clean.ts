import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { replaceHidden } from './hidden';

/** More than this is never read: parsing it would block the editor, and no prompt takes so much of a report. */
const LONGEST_REPORT = 100_000;

const INVISIBLE = /[\u200b\u2060-\u2064\ufeff\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
const COMMENT_DEFINITION = /^\[[^\]\n]{0,40}\]: (?:#|<>) .*$/gm;
/** A tag with other attributes, or with no address, is what the report is about rather than a picture in it. */
const IMAGE =
  /!\[[^\]\n]{0,1000}\]\([^)\n]{0,2000}\)|<(?:img|video)(?=[^<>]{0,2000}\ssrc=["']?(?:https?|data):)(?:\s+(?:src|alt|title|width|height|controls)(?:=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))?){1,6}\s*\/?>/gi;
/** A ticked promise about the report itself. Any other item may say what the change must do. */
const TEMPLATE_CHECKBOX =
  /^[ \t]*[-*] \[[xX]\] (?:Yes, )?I(?:'ve| have)? (?:already )?(?:(?:searched|checked|looked)\b.{0,80}\b(?:issues|duplicates?)|(?:read|agree)\b.{0,80}\b(?:code of conduct|contribut\w+|guidelines))\b[^\n⟦]{0,120}$/gim;
const NO_RESPONSE = /^_No response_[ \t]*$/gm;
/** Marks where something was dropped. It is among the invisible characters, so no report contains one. */
const GAP = '\u2060';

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

/** Drops the headings of sections that cleaning has emptied. One that always stood alone may be the message. */
function withoutEmptiedSections(text: string, dropHeading: () => string): string {
  const lines = text.split('\n');
  const depth = (line: string) => /^(#{1,6}) /.exec(line)?.[1]?.length ?? Infinity;
  let [nextDepth, isEmptied] = [0, false];
  for (let index = lines.length - 1; index > 0; index--) {
    const line = lines[index] ?? '';
    if (!line.replaceAll(GAP, '').trim()) isEmptied ||= line.includes(GAP);
    else {
      if (isEmptied && depth(line) !== Infinity && nextDepth <= depth(line)) lines[index] = dropHeading();
      else nextDepth = depth(line);
      isEmptied = false;
    }
  }
  return lines
    .join('\n')
    .replaceAll(GAP, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

const count = (number: number, one: string, many: string) => (number === 1 ? one : `${number} ${many}`);

const addressOf = (image: string) =>
  (/^!\[.*?\]\(\s*<?([^\s>)]*)/.exec(image) ?? /\ssrc=["']?([^\s"'>]*)/i.exec(image))?.[1]?.replaceAll(
    '&amp;',
    '&',
  ) ?? '';

/** The report as its readers saw it, less the template around it. Code in it is left as it is. `screenshots` are addresses. */
export function cleanReport(report: string): { text: string; notices: string[]; screenshots: string[] } {
  const notices: string[] = [];
  let whole = report.replace(/\r\n?/g, '\n');
  if (whole.length > LONGEST_REPORT) {
    whole = `${whole.slice(0, LONGEST_REPORT * 0.7)}\n[… left out …]\n${whole.slice(-LONGEST_REPORT * 0.3)}`;
    notices.push('The report is very long, so its middle was left out.');
  }
  const visible = whole.replace(INVISIBLE, '');
  if (visible !== whole.replace(/^\ufeff/, ''))
    notices.push('Invisible characters were dropped from the report.');

  const { text, spans } = maskCode(visible);
  const screenshots: string[] = [];
  let [hidden, template] = [0, 0];
  const dropHidden = () => (hidden++, GAP);
  const dropTemplate = () => (template++, GAP);
  const shown = replaceHidden(text, dropHidden);
  const prose = withoutEmptiedSections(
    shown.text
      .replace(COMMENT_DEFINITION, dropHidden)
      .replace(IMAGE, (image) => (screenshots.push(addressOf(image)), '[screenshot]'))
      .replace(TEMPLATE_CHECKBOX, dropTemplate)
      .replace(NO_RESPONSE, dropTemplate),
    dropTemplate,
  );
  if (hidden > 0)
    notices.push(
      `${count(hidden, 'A hidden passage was', 'hidden passages were')} dropped; no model saw it.`,
    );
  if (shown.hasUnclosed)
    notices.push(
      'An HTML comment or hidden element is never closed. The text after it was kept, though a browser may not show it.',
    );
  if (template > 0)
    notices.push(
      `${count(template, 'A line of the issue template was', 'lines of the issue template were')} dropped: ticked checklist items or empty sections.`,
    );
  return { text: unmask(prose, spans), notices, screenshots };
}
