import { cellsIn, isNotebook } from './cells';
import type { Grammar } from './grammar';
import { grammarOf } from './grammars';

/** The code in a file that also holds other things: a component's scripts, or a notebook's Python cells. */
export interface Embedded {
  /** The ending that a file of only such code would have. */
  extension: string;
  /** Lines `[start, end)`, from 0. */
  spans: { start: number; end: number }[];
}

export const isComponent = (path: string) => /\.(vue|svelte)$/i.test(path);
export const embedsCode = (path: string) => isComponent(path) || isNotebook(path);

// A script that is indented belongs to the markup, as in a page's head.
const SCRIPT = /^\ufeff?<script((?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?)>/gm;
const LANGUAGE = /\b(?:lang|type)=["']?(?:text\/)?([\w/+]+)/;
const EXTENSIONS = new Map([
  ['ts', '.ts'],
  ['typescript', '.ts'],
  ['tsx', '.tsx'],
  ...['js', 'jsx', 'javascript', 'module'].map((name) => [name, '.js'] as const),
]);
const MAGIC = /^(\s*)(?:(?:[\w, ]+=\s*)?[%!]+[A-Za-z./{].*|\?*[\w.]+\?+\s*)$/;

function scriptsIn(lines: readonly string[]): Embedded {
  const text = lines.join('\n');
  const rowAt = (offset: number) => text.slice(0, offset).split('\n').length - 1;
  const found: Embedded = { extension: '.js', spans: [] };
  for (const { 0: tag, 1: attributes = '', index } of text.matchAll(SCRIPT)) {
    const extension = EXTENSIONS.get(LANGUAGE.exec(attributes)?.[1] ?? 'js');
    const closing = text.indexOf('</script>', index);
    const span = { start: rowAt(index + tag.length) + 1, end: closing < 0 ? lines.length : rowAt(closing) };
    if (!extension || attributes.endsWith('/') || span.end < span.start) continue;
    found.spans.push(span);
    if (extension !== '.js') found.extension = extension;
  }
  return found;
}

export function embeddedIn(path: string, lines: readonly string[]): Embedded | undefined {
  if (isComponent(path)) return scriptsIn(lines);
  if (!isNotebook(path)) return undefined;
  // A cell that starts with `%%` is in the language that it names.
  const spans = cellsIn(lines).filter(
    ({ kind, start }) => kind === 'python' && !lines[start]?.startsWith('%%'),
  );
  return { extension: '.py', spans };
}

/** What there is to parse in a file, with each line in its place. */
export function codeOf(path: string, text: string): { grammar: Grammar; code: string } | undefined {
  const lines = embedsCode(path) ? text.split('\n') : [];
  const embedded = embeddedIn(path, lines);
  if (embedded?.spans.length === 0) return undefined;
  const grammar = grammarOf(path + (embedded?.extension ?? ''));
  if (!grammar || !embedded) return grammar && { grammar, code: text };
  const code = lines.map(() => '');
  for (const { start, end } of embedded.spans) {
    for (let row = start; row < end; row++) {
      const line = lines[row] ?? '';
      code[row] = isNotebook(path) ? line.trimEnd().replace(MAGIC, '$1pass') : line;
    }
  }
  return { grammar, code: code.join('\n') };
}
