import path from 'node:path';
import type { IssueFile } from '../domain/issues/incoming';
import { badInput } from '../domain/problem';
import { withLineFeeds } from '../forge/issues/shape';
import { ghTextAsJson } from './gh-text';
import { parseJson, readJson } from './json';
import { readMarkdown } from './markdown';
import { findHeader, readRows, type Header } from './sheet';
import { readTable } from './table';

/** Data that was copied from a chat or a wiki still has its fence. */
const FENCED = /^```\w*\n([^]*\n)```$/;

function isJson(text: string): boolean {
  try {
    return typeof parseJson(text) === 'object';
  } catch {
    return false;
  }
}

/** A report may have a line that reads just "Summary", or quote a few rows of CSV. */
async function isNoProse(text: string, header: Header, extension: string): Promise<boolean> {
  const { columns, separator, row } = header;
  if (columns.known <= 1) return false;
  if (extension !== '.txt' || text.split('\n', row).every((line) => /^(sep=.|[\s,;|]*)$/.test(line)))
    return true;
  // Under a title it is a sheet only if it is tabs to the end, as Excel saves text.
  const below = separator === '\t' ? await readRows('', text, header).catch(() => undefined) : undefined;
  return below?.slice(row).every((cells) => cells.length > 1 || !cells[0]) ?? false;
}

/** The issues in a file. Its content decides how it is read wherever its name leaves that open. */
export async function readIssueFile(name: string, content: string): Promise<IssueFile> {
  const whole = withLineFeeds(content);
  const text = FENCED.exec(whole.trim())?.[1] ?? whole;
  if (!text.trim()) throw badInput(`${name} is empty. Give a file with at least one issue.`);
  const extension = path.extname(name).toLowerCase();
  if (/^\.(json|jsonl|ndjson)$/.test(extension) || isJson(text)) return readJson(name, text);
  const fromGh = ghTextAsJson(text);
  if (fromGh) return readJson(name, JSON.stringify(fromGh));
  if (!/^\.(md|markdown)$/.test(extension)) {
    const header = await findHeader(text);
    const isSheet = /^\.(csv|tsv|tab)$/.test(extension);
    if (header && (isSheet || (await isNoProse(text, header, extension))))
      return readTable(name, text, header);
    if (isSheet)
      throw badInput(
        `${name} has no column named Title or Summary. Add a header row that gives the title column one of those names.`,
      );
  }
  return { issues: [await readMarkdown(whole)], warnings: [] };
}
