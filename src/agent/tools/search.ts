import { z } from 'zod';
import { roleOf } from '../../codebase/rank/roles';
import { isSecretFile, redact } from '../../domain/redact';
import { counted, shorten } from '../../domain/text';
import { EditError } from '../../edits/edit-error';
import { grep, pathsWorthSearching } from '../../git/grep';
import { estimateTokens, listPart } from '../../models/budget';
import { defineTool } from '../tool';
import { pathInside, type ToolFiles } from './files';
import type { Reader } from './read';

const MAX_FILES = 25;
const MAX_NAMED = 120;
const MAX_LINES = 60;
/** Only minified or generated text has such lines. */
const LONGEST_LINE = 400;
const RANKED_FILES = 8;

async function matches(files: ToolFiles, query: string, regex: boolean, folder: string, tokens: number) {
  const pattern = [regex ? '-P' : '-F', '-e', query];
  const within = folder ? [folder] : [];
  // A pattern could match otherwise in a checkout, whose line endings may differ.
  const narrowed =
    files.commit && !regex ? await pathsWorthSearching(files.folder, files.commit, query, within) : undefined;
  if (narrowed?.length === 0) return undefined;
  const counts = (await grep(files, ['-c', ...pattern], narrowed ?? within))
    .map(([path = '', count]) => ({ path, count: Number(count) }))
    .filter(({ path }) => !isSecretFile(path))
    .sort((a, b) => Number(roleOf(b.path) === 'source') - Number(roleOf(a.path) === 'source'));
  if (counts.length === 0) return undefined;

  const first = counts.slice(0, MAX_FILES);
  const paths = first.map(({ path }) => path);
  const each = Math.max(3, Math.floor(MAX_LINES / first.length));
  // One line out of a private key could not be recognised as a secret.
  const [rows, keys] = await Promise.all([
    grep(files, ['-n', '-m', String(each), ...pattern], paths),
    grep(files, ['-c', '-F', '-e', 'PRIVATE KEY-----'], paths),
  ]);
  const linesOf = (path: string) =>
    roleOf(path) === 'vendored' || keys.some(([holder]) => holder === path)
      ? []
      : rows
          .filter(([name, , text = '']) => name === path && text.length <= LONGEST_LINE)
          .map(([, line = '', text = '']) => `  ${line}: ${shorten(redact(text).trim(), 160)}`);
  const found = counts.slice(0, MAX_NAMED).map((file) => ({ ...file, lines: linesOf(file.path) }));
  const withLines = (most: number) =>
    found.map(({ path, count, lines }) => {
      const shown = lines.slice(0, most);
      return [count > shown.length ? `${path} (${counted(count, 'line')})` : path, ...shown].join('\n');
    });
  // Knowing every file matters more than seeing every line.
  const most = [each, 20, 8, 3, 1].find((some) => estimateTokens(withLines(some).join('\n')) <= tokens - 40);
  const { text, whole } = listPart('', withLines(most ?? 0), 1).fit(tokens - 40);
  const more = whole && counts.length <= MAX_NAMED ? '' : '\nMore are left out. Narrow the search.';
  return `Found in ${counted(counts.length, 'file')}.\n${text}${more}`;
}

/** The index's ranking, for words that no line contains as they are. */
async function ranking({ codebase, files }: Reader, query: string, tokens: number): Promise<string> {
  const found = await codebase.search({
    text: query,
    commit: files.commit,
    top: RANKED_FILES,
    contextLines: 200,
  });
  const rows = found.files.map(({ path }) => {
    const places = found.context.filter((place) => place.path === path).slice(0, 3);
    return [path, ...places.map(({ start, end }) => `${start}-${end}`)].join(' ');
  });
  if (rows.length === 0) return 'No line contains that text, and no file is about it.';
  const heading = 'No line contains that exact text. The files most about it, with lines worth reading:';
  return `${heading}\n${listPart('', rows, 1).fit(tokens - estimateTokens(heading) - 2).text}`;
}

export const searchTool = (reader: Reader) =>
  defineTool({
    name: 'search',
    description: 'Finds lines with this exact text; if none has it, the files most about those words.',
    input: z.object({
      query: z.string().min(1).max(1000),
      regex: z.boolean().optional(),
      path: z.string().optional(),
    }),
    title: ({ query, path }) => `Search for ${query}${path ? ` in ${path}` : ''}`,
    async run({ query, regex = false, path = '' }, tokens) {
      if (/[\r\n]/.test(query.trim())) throw new EditError('A search matches one line at a time.');
      const folder = pathInside(path);
      const found = await matches(reader.files, query.replace(/[\r\n]/g, ''), regex, folder, tokens);
      if (found) return found;
      return regex || folder ? 'No line matches.' : ranking(reader, query, tokens);
    },
  });

export const callersTool = ({ codebase }: Reader) =>
  defineTool({
    name: 'callers',
    description: 'Lists what calls a function and imports its file, as before any change.',
    input: z.object({ path: z.string(), name: z.string() }),
    title: ({ name }) => `Find the callers of ${name}`,
    async run({ path, name }) {
      const { callers, importers } = await codebase.dependents(pathInside(path), name);
      const rows = [
        ...callers.map((caller) => `${caller.path}:${caller.start} ${caller.name}`),
        ...(importers.length > 0 ? [`Imported by: ${importers.join(', ')}`] : []),
      ];
      return (
        rows.join('\n') || 'The index knows of none. It misses dynamic calls, so search for the name too.'
      );
    },
  });
