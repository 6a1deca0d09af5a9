import { isNotebook } from '../../grammars/cells';
import type { Outline } from '../domain/codebase';
import { dataCheckOf } from './data-files';
import type { FileDraft } from './draft';
import { editedExcerpt } from './excerpt';
import { refuseMarkup } from './markup';
import { quoteFile, EditError } from './edit-error';

export type Outliner = (path: string, text: string) => Promise<Outline>;

/** Refuses a draft with a reply's markup, or more syntax errors than its file had. One that never parsed stays editable. */
export async function refuseNewErrors(draft: FileDraft, outline: Outliner) {
  const { path, lines } = draft;
  const [before, after] = [draft.original, draft.text].map((text) => text?.replace(/^\ufeff/, ''));
  if (after === undefined) return;
  refuseMarkup(draft);
  const oldLines = before?.split(/\r?\n/) ?? [];
  const isCells = isNotebook(path) && !after.trimStart().startsWith('{');
  const errorLines =
    (isCells ? undefined : dataCheckOf(path, before, after)) ??
    (async (text: string) => (await outline(path, text)).errorLines);

  const excerpt = editedExcerpt(path, oldLines, [...lines, ...(after.endsWith('\n') ? [''] : [])]);
  if (excerpt !== undefined && (await errorLines(excerpt)).length === 0) return;
  const errors = await errorLines(after);
  const oldErrors = errors.length > 0 && before ? await errorLines(before) : [];
  if (errors.length <= oldErrors.length) return;
  const known = new Set(oldErrors.map((line) => oldLines[line - 1]?.trim()));
  const line = errors.find((error) => !known.has(lines[error - 1]?.trim())) ?? errors[0] ?? 1;
  throw new EditError(
    `${path} would ${before === undefined ? 'not' : 'no longer'} parse, at line ${line}.`,
    `With your edit it reads:\n${quoteFile(lines, Math.max(0, line - 4), line + 4)}`,
  );
}
