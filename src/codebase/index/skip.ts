import { isNotebook } from '../../../grammars/cells';
import { grammarOf } from '../../../grammars/grammars';
import { isSecretFile } from '../../domain/redact';
import { hasLongLines, isBundle } from '../generated';

export const MOST_FILES = 50_000;
const MOST_CODE_BYTES = 4 * 2 ** 20;
const MOST_TEXT_BYTES = 2 ** 19;
const MOST_NOTEBOOK_BYTES = 32 * 2 ** 20;
const LEAST_MINIFIED_DATA = 10_000;

const BY_NAME: [RegExp, string][] = [
  [/(\.lock|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum))$/, 'lock file'],
  [/\.(min\.(js|css)|(js|css)\.map)$/, 'minified'],
  [/\.(png|jpe?g|gif|webp|ico|svg|pdf)$/i, 'image or PDF'],
];
const PROSE = /\.(md|mdx|markdown|qmd|rst|txt|adoc)$/i;
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----[^]{1,200}?[A-Za-z0-9+/]{60}/;

/** Why a file is left out without being opened, if it is. */
export function reasonByName(path: string, bytes: number): string | undefined {
  if (isSecretFile(path)) return 'may hold secrets';
  const named = BY_NAME.find(([pattern]) => pattern.test(path));
  if (named) return named[1];
  if (isNotebook(path)) return bytes > MOST_NOTEBOOK_BYTES ? 'notebook over 32 MB' : undefined;
  if (grammarOf(path)) return bytes > MOST_CODE_BYTES ? 'code over 4 MB' : undefined;
  return bytes > MOST_TEXT_BYTES ? 'text over 512 KB' : undefined;
}

export function reasonByContent(path: string, text: string): string | undefined {
  if (text.includes('\0')) return 'binary';
  if (text.includes('PRIVATE KEY') && PRIVATE_KEY.test(text)) return 'holds a private key';
  if (isNotebook(path) && text.length > MOST_CODE_BYTES) return 'code over 4 MB';
  if (text.length >= LEAST_MINIFIED_DATA && mayBeMinified(path) && hasLongLines(text)) return 'minified';
  return isBundle(path, text) ? 'bundle' : undefined;
}

// Elsewhere long lines are paragraphs, or tables in code that someone maintains.
const mayBeMinified = (path: string) => (grammarOf(path) ? /\.[cm]?[jt]s$/.test(path) : !PROSE.test(path));
