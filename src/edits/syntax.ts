import { parse, type ParseError } from 'jsonc-parser';
import type { Outline } from '../domain/codebase';
import type { Draft } from './draft';
import { quoteFile, Refusal } from './refusal';

export type Outliner = (path: string, text: string) => Promise<Outline>;

const ALLOWS_COMMENTS = /\.jsonc$|(^|\/)([tj]sconfig[^/]*|\.vscode\/[^/]*|\.?devcontainer|\.eslintrc)\.json$/;

function jsonErrorLines(text: string, lenient: boolean): number[] {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient });
  return errors.slice(0, 100).map(({ offset }) => text.slice(0, offset).split('\n').length);
}

/** Refuses a draft with more syntax errors than its file had. A file that never parsed stays editable. */
export async function refuseNewErrors(draft: Draft, outline: Outliner) {
  const { path } = draft;
  const [before, after] = [draft.original, draft.text].map((text) => text?.replace(/^\ufeff/, ''));
  if (after === undefined) return;
  const isJson = /\.jsonc?$/.test(path);
  const lenient =
    isJson && (ALLOWS_COMMENTS.test(path) || (!!before && jsonErrorLines(before, false).length > 0));
  const errorLines = async (text: string) =>
    isJson ? jsonErrorLines(text, lenient) : (await outline(path, text)).errorLines;

  const errors = await errorLines(after);
  const oldErrors = errors.length > 0 && before ? await errorLines(before) : [];
  if (errors.length <= oldErrors.length) return;
  const { lines } = draft;
  const oldLines = before?.split('\n') ?? [];
  const known = new Set(oldErrors.map((line) => oldLines[line - 1]?.trim()));
  const line = errors.find((error) => !known.has(lines[error - 1]?.trim())) ?? errors[0] ?? 1;
  throw new Refusal(
    `${path} would no longer parse, at line ${line}.`,
    `With your edit it reads:\n${quoteFile(lines, Math.max(0, line - 4), line + 4)}`,
  );
}
