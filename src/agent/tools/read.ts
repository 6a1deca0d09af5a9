import { z } from 'zod';
import type { Codebase } from '../../codebase/codebase';
import type { Place } from '../../domain/place';
import { isSecretFile, redact } from '../../domain/redact';
import { fenced, listed } from '../../domain/text';
import { EditError } from '../../edits/edit-error';
import { shownText } from '../../edits/shown';
import { estimateTokens, listPart } from '../../models/budget';
import { defineTool } from '../tool';
import { pathInside, type ToolFiles } from './files';

const LONGEST_TEXT = 2_000_000;
const LONGEST_LINE = 1000;
/** Without a range, a long file gets its start and a list of its definitions. */
const LINES_UNASKED = 300;
const HEADING_TOKENS = 80;

export interface Reader {
  files: ToolFiles;
  codebase: Pick<Codebase, 'outline' | 'search' | 'dependents'>;
  /** For a model that must cite lines. One that copies them into an edit does better without. */
  numbered?: boolean;
  onShown?(place: Place): void;
}

async function missing({ files }: Reader, name: string): Promise<EditError> {
  const own = `/${name.slice(name.lastIndexOf('/') + 1).toLowerCase()}`;
  const alike = (await files.paths()).filter((path) => `/${path.toLowerCase()}`.endsWith(own));
  return new EditError(`${name} does not exist.`, alike.length > 0 ? `There is ${listed(alike, 5)}.` : '');
}

async function definitionsIn({ codebase }: Reader, path: string, text: string, tokens: number) {
  const { definitions } = await codebase.outline(path, text);
  const names = definitions.map(({ qualifiedName, start, end }) => `${qualifiedName} ${start}-${end}`);
  const { text: list, whole } = listPart('', names, 1, ', ').fit(tokens);
  return list && `\nIt defines: ${list}${whole ? '' : ', and more'}`;
}

/** Lines of a file within `tokens`, under a heading that says which they are. */
async function showLines(
  reader: Reader,
  { path, start, end }: { path: string; start?: number | undefined; end?: number | undefined },
  tokens: number,
): Promise<string> {
  if (isSecretFile(path)) throw new EditError(`${path} may hold secrets, so it is not shown.`);
  const opened = await reader.files.open(path);
  if (!opened) throw await missing(reader, path);
  if (Array.isArray(opened)) return opened.join('\n');
  const text = await shownText(reader.files.folder, path, opened);
  if (text === undefined) throw new EditError(`${path} is binary, so it is not shown.`);
  if (text.length > LONGEST_TEXT) throw new EditError(`${path} is too large to read. Search it instead.`);
  const lines = redact(text)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const first = Math.max(1, Math.floor(start ?? 1));
  if (first > Math.min(lines.length, end ?? Infinity))
    throw new EditError(`${path} has lines 1-${lines.length}.`, 'Ask for a range within them.');
  const isWholeFile = start === undefined && end === undefined;
  const wanted = lines.slice(first - 1, end ?? first - 1 + LINES_UNASKED).map((line, index) => {
    const cut = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}[… line cut short]` : line;
    return reader.numbered ? `${first + index}| ${cut}` : cut;
  });
  const fitting = (room: number) => {
    const over = wanted.findIndex((line) => (room -= estimateTokens(line) + 1) < 0);
    return over < 0 ? wanted : wanted.slice(0, Math.max(1, over));
  };
  const room = tokens - HEADING_TOKENS - estimateTokens(path);
  const isLong = isWholeFile && fitting(room).length < lines.length;
  const outline = isLong ? await definitionsIn(reader, path, text, room / 2) : '';
  const shown = fitting(outline ? Math.min(room - estimateTokens(outline), room / 2) : room);

  const last = first + shown.length - 1;
  reader.onShown?.({ path, start: first, end: last });
  const extent = shown.length === lines.length ? 'whole file' : `lines ${first}-${last} of ${lines.length}`;
  const more = isLong || shown.length < wanted.length ? `\nTo continue, read from line ${last + 1}.` : '';
  return `${path} (${extent})\n${fenced(shown.join('\n'))}${more}${outline}`;
}

export const readTool = (reader: Reader) =>
  defineTool({
    name: 'read',
    description: 'Shows lines of a file, or lists a folder.',
    input: z.object({
      path: z.string(),
      start: z.coerce.number().optional(),
      end: z.coerce.number().optional(),
    }),
    title: ({ path, start, end }) =>
      `Read ${path || '.'}${start || end ? `:${start ?? 1}-${end ?? ''}` : ''}`,
    run: ({ path, ...range }, tokens) => showLines(reader, { path: pathInside(path), ...range }, tokens),
  });
