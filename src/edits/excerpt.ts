import { enclosingRange } from '../domain/hunks/hunk';
import { indentOf } from './indent';

const LEAST_LINES = 300;
const DEFINITION = /^(| {2}| {4}|\t)(async def|def|class) \w/;

const quotesIn = (lines: string[]) =>
  lines
    .join('\n')
    .match(/"""|'''/g)
    ?.join('') ?? '';

/**
 * Of a long Python file, the definitions that an edit touched, as code that stands alone. If that parses, the edit
 * broke nothing, and the rest need not be parsed. Undefined where the whole file must be.
 */
export function editedExcerpt(path: string, before: string[], after: string[]): string | undefined {
  if (!/\.pyi?$/.test(path) || after.length < LEAST_LINES) return undefined;
  const { oldStart, oldEnd, newStart, newEnd } = enclosingRange(before, after);
  // The excerpt could be in a string, which only such an edit can end.
  if (quotesIn(before.slice(oldStart, oldEnd)) !== quotesIn(after.slice(newStart, newEnd))) return undefined;
  const start = after.findLastIndex((line, row) => row < newStart && DEFINITION.test(line));
  const end = after.findIndex((line, row) => row >= newEnd && DEFINITION.test(line));
  return [
    ...(indentOf(after[start] ?? '') ? ['class _:'] : []),
    ...after.slice(Math.max(0, start), end < 0 ? undefined : end),
    // It stands for the next definition, which a decorator or a class above may need.
    ...(end < 0 ? [] : [`${indentOf(after[end] ?? '')}def _(): pass`]),
    '',
  ].join('\n');
}
