import { convert, type HtmlToTextOptions } from 'html-to-text';

const NOT_CONTENT = [
  ...[
    'title',
    'nav',
    'aside',
    'footer',
    'button',
    'select',
    'dialog',
    'noscript',
    'template',
    'img',
    'svg',
    'iframe',
  ],
  ...['[role=navigation]', '[role=banner]', '[hidden]', '[aria-hidden=true]'],
  ...['display:none', 'display: none', 'visibility:hidden', 'visibility: hidden'].map(
    (rule) => `[style*="${rule}"]`,
  ),
];

const AS_TEXT: HtmlToTextOptions = {
  wordwrap: false,
  limits: { maxDepth: 100 },
  formatters: {
    markedHeading(element, walk, builder) {
      builder.openBlock({ leadingLineBreaks: 2 });
      builder.addInline('# ');
      walk(element.children, builder);
      builder.closeBlock({ trailingLineBreaks: 2 });
    },
  },
  selectors: [
    { selector: 'a', options: { ignoreHref: true } },
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, format: 'markedHeading' })),
    ...['tr', 'dt', 'dd'].map((selector) => ({ selector, format: 'block' })),
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
    ...NOT_CONTENT.map((selector) => ({ selector, format: 'skip' })),
  ],
};

/** What a reader sees of a piece of HTML. */
export const textOfHtml = (html: string) => convert(html, AS_TEXT).trim();

/** A page without its menus, scripts and hidden parts. */
export function mainText(html: string): { title: string; text: string } {
  const baseElements = { selectors: ['main', '[role=main]', 'article'], returnDomByDefault: false };
  return {
    title: textOfHtml(/<title[^>]{0,100}>([^<]{0,300})/i.exec(html)?.[1] ?? ''),
    text: convert(html, { ...AS_TEXT, baseElements }).trim() || textOfHtml(html),
  };
}
