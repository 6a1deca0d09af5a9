import { grammarOf } from '../../grammars/grammars';
import { roleOf } from '../codebase/rank/roles';
import type { FileDraft } from './draft';
import { quote, EditError } from './edit-error';

const DIVIDER = /^\s*={5,9}\s*$/;
const CONFLICT = /^\s*(<{5,9}|>{5,9})( ?[\w/.-]+>?)?\s*$/;
const FENCE = /^```[\w+#-]*\s*$/;
const HUNK_HEADER = /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/;

/** The lines by which models frame an edit, in any of the formats that they have learnt. */
const MARKUP = [
  /^\s*[<>+=-]{5,9} ?(SEARCH|REPLACE|ORIGINAL|UPDATED)>?\s*$/,
  /^\s*:(start|end)_line:\s*\d*\s*$/,
  /^\*\*\* ((Begin|End) Patch|End of File|(Add|Update|Delete) File: .*)\s*$/,
  /^\s*(<\/?(tool_call|write_to_file|replace_in_file|apply_diff)>|<(function|parameter)=\w+>|<\|\w+\|>)\s*$/,
  DIVIDER,
  CONFLICT,
  FENCE,
  HUNK_HEADER,
];
const MAY_BE_MARKUP = /^\s*([<>+=-]{5}|:|\*\*\*|<|```|@@)/;

/** A heading's line is at least as long as the heading. */
function isUnderline(lines: string[], row: number): boolean {
  const rule = lines[row]?.trim() ?? '';
  const isHeading = (text = '') =>
    /^[\p{L}\p{N}][\p{L}\p{N} .'/&_-]*\??$/u.test(text.trim()) && text.trim().length <= rule.length;
  return isHeading(lines[row - 1]) || (isHeading(lines[row + 1]) && lines[row + 2]?.trim() === rule);
}

function strayRows(path: string, lines: string[], kind: RegExp): number[] {
  const role = roleOf(path);
  // In code, such a line parses only inside a string or a comment.
  const containsProse = role === 'docs' || grammarOf(path) !== undefined;
  const showsExamples = role === 'docs' || role === 'test';
  if (
    kind === FENCE &&
    (containsProse || showsExamples || (!FENCE.test(lines[0] ?? '') && !FENCE.test(lines.at(-1) ?? '')))
  )
    return [];
  if (kind === HUNK_HEADER && (showsExamples || /\.(diff|patch)$/.test(path))) return [];
  const showsConflict = showsExamples && lines.some((line) => line.includes('<<<<<<< HEAD'));
  if ((kind === DIVIDER || kind === CONFLICT) && showsConflict) return [];
  return lines.flatMap((line, row) =>
    kind.test(line) && !(kind === DIVIDER && containsProse && isUnderline(lines, row)) ? row : [],
  );
}

/** Refuses a draft that has gained a marker of the reply. A file that had such lines may have more of them. */
export function refuseMarkup({ path, original = '', lines }: FileDraft) {
  const suspects = lines.filter((line) => MAY_BE_MARKUP.test(line));
  for (const kind of MARKUP.filter((pattern) => suspects.some((line) => pattern.test(line)))) {
    const [row] = strayRows(path, lines, kind);
    if (
      row === undefined ||
      strayRows(
        path,
        original
          .replace(/^\ufeff/, '')
          .trimEnd()
          .split(/\r?\n/),
        kind,
      ).length > 0
    )
      continue;
    throw new EditError(
      `The edit would write the marker ${lines[row]?.trim().slice(0, 40) ?? ''} into ${path}.`,
      `Leave out this line, which is no part of the file's text:\n${quote(lines.slice(row, row + 1))}`,
    );
  }
}
