import { isBlank } from '../domain/hunks/hunk';
import { type Heading, headingOf, pathInComment, pathInInfo, pathOnLine } from './heading';
import { EditError } from './edit-error';

/** What a reply asks for, before any file is looked at. */
export type Edit =
  /** All between the outer markers. Which `=======` divides it depends on the file, which may contain such lines. */
  | { kind: 'replace'; heading: Heading | undefined; lines: string[] }
  /** Functions, a whole file, or a mere example. */
  | { kind: 'code'; heading: Heading | undefined; lines: string[]; language: string }
  | { kind: 'delete'; heading: Heading };

const MAX_FENCES = 600;
const SEARCH = /^\s*(<{5,9}|-{5,9}) ?SEARCH>?\s*$/;
const REPLACE = /^\s*>{5,9} ?REPLACE\s*$/;
const OTHER_REPLACE = /^\s*\+{5,9} ?REPLACE\s*$/;
const LINE_NUMBER = /^:(start|end)_line:\s*\d+\s*$/;
const isProse = (path: string) => /\.(md|mdx|markdown|rst|txt|adoc)$/i.test(path);

interface Fence {
  indent: number;
  marks: string;
  info: string;
}

function fenceOf(line: string): Fence | undefined {
  const [start, indent = '', marks = ''] = /^(\s*)(`{3,}|~{3,})/.exec(line) ?? [];
  if (start === undefined) return undefined;
  const info = line.slice(start.length).trim();
  return info.includes('`') ? undefined : { indent: indent.length, marks, info };
}

/** Models nest fences of the same length, which Markdown does not allow, so they are paired here. */
function closingLine(
  lines: string[],
  start: number,
  opening: Fence,
  prose: boolean,
  known: readonly string[],
) {
  const fenceAt = (index: number) => {
    const fence = fenceOf(lines[index] ?? '');
    return fence?.marks.startsWith(opening.marks) && fence.indent <= opening.indent ? fence : undefined;
  };
  const nextFence = (from: number) => {
    let index = from + 1;
    while (index < lines.length && !fenceAt(index)) index++;
    return index;
  };
  const startsNextFile = (index: number) => {
    const above = lines.slice(Math.max(0, index - 2), index).findLast((line) => !isBlank(line)) ?? '';
    return known.includes(pathOnLine(above, known) ?? '') || SEARCH.test(lines[index + 1] ?? '');
  };
  let index = nextFence(start);
  while (index < lines.length) {
    const next = nextFence(index);
    const after = nextFence(next);
    const opensBare = prose && fenceAt(next)?.info === '' && after < lines.length && !startsNextFile(next);
    if (fenceAt(index)?.info === '' && !opensBare) break;
    index = after;
  }
  return Math.min(index, lines.length);
}

function codeEdit(
  body: string[],
  fence: Fence,
  heading: Heading | undefined,
  known: readonly string[],
): Edit {
  const margin = ' '.repeat(fence.indent);
  const lines = body.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
  const first = lines[0] ?? '';
  const inside = known.includes(first.trim()) ? first.trim() : pathInComment(first, known);
  const named = inside !== undefined && !heading?.certain;
  return {
    kind: 'code',
    heading: named ? { path: inside, certain: true } : heading,
    lines: named ? lines.slice(1) : lines,
    language: /^[\w+#-]*/.exec(fence.info)?.[0].toLowerCase() ?? '',
  };
}

/** The search-and-replace block that opens at `start`, without what other tools' formats add to it. */
function blockAt(lines: string[], start: number): { body: string[]; end: number } {
  let end = start + 1;
  while (end < lines.length && !REPLACE.test(lines[end] ?? '') && !SEARCH.test(lines[end] ?? '')) end++;
  if (!REPLACE.test(lines[end] ?? '')) {
    end = start + lines.slice(start, end).findIndex((line) => OTHER_REPLACE.test(line));
    if (end < start)
      throw new EditError(
        'A search-and-replace block was not finished.',
        'End each block with >>>>>>> REPLACE.',
      );
  }
  let first = start + 1;
  while (LINE_NUMBER.test(lines[first] ?? '')) first++;
  if (first > start + 1 && /^-{5,9}\s*$/.test(lines[first] ?? '')) first++;
  return { body: lines.slice(first, OTHER_REPLACE.test(lines[end - 1] ?? '') ? end - 1 : end), end };
}

/** `known` are the paths that the model was told of; they are recognised even where they don't look like paths. */
export function parseReply(text: string, known: readonly string[]): Edit[] {
  const lines = text.split(/\r?\n/).map((line) => line.replace(/^\ufeff/, ''));
  if (lines.filter(fenceOf).length > MAX_FENCES) {
    throw new EditError(`The reply has more than ${MAX_FENCES} code fences.`, 'Write only the edits.');
  }
  const edits: Edit[] = [];
  let heading: Heading | undefined;
  let fenced = false;
  let aroundBlocks = false;

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const fence = fenceOf(line);
    const deleted = /^[`*]*DELETE:? (.+)/.exec(line.trim())?.[1];
    const deletedPath = deleted === undefined ? undefined : pathOnLine(deleted, known);

    if (SEARCH.test(line)) {
      const block = blockAt(lines, index);
      index = block.end;
      heading ??= edits.findLast(({ kind }) => kind === 'replace')?.heading;
      edits.push({ kind: 'replace', heading, lines: block.body });
      heading = undefined;
    } else if (fence && aroundBlocks && fence.info === '') {
      aroundBlocks = false;
    } else if (fence) {
      fenced = true;
      const inInfo = pathInInfo(fence.info, known);
      if (inInfo !== undefined) heading = { path: inInfo, certain: true };
      // A reply that was started with a fence may continue with one of its own.
      if (index === 0 && fenceOf(lines[1] ?? '')?.info) continue;
      const prose = isProse(heading?.path ?? '') || /^(md|markdown)\b/.test(fence.info);
      const end = closingLine(lines, index, fence, prose, known);
      const body = lines.slice(index + 1, end);
      aroundBlocks =
        body.some((inner) => SEARCH.test(inner)) || (body.length === 1 && /^DELETE \S+$/.test(body.join()));
      if (aroundBlocks) continue;
      edits.push(codeEdit(body, fence, heading, known));
      heading = undefined;
      index = end;
    } else if (deletedPath !== undefined) {
      edits.push({ kind: 'delete', heading: { path: deletedPath, certain: true } });
      heading = undefined;
    } else if (!isBlank(line)) {
      const commented = aroundBlocks ? pathInComment(line, known) : undefined;
      const found = headingOf(commented ?? line, known);
      // A sentence may stand between a path and its block.
      if (found?.certain || !heading?.certain) heading = found;
    }
  }
  // With no fence at all, the reply may still be a bare function.
  return fenced || edits.length > 0
    ? edits
    : [{ kind: 'code', heading: undefined, lines, language: 'unfenced' }];
}
