import path from 'node:path';
import type { IssueFile } from '../../../domain/incoming-issue';
import { badInput } from '../../../domain/problem';
import { withLineFeeds } from '../shape';
import { parseJson, readJson } from './json';
import { readMarkdown } from './markdown';
import { findHeader, type Header } from './sheet';
import { readTable } from './table';

/** Without `--json`, `gh issue list` writes these columns to a file, and no header. */
const GH_ROW = /^\d+\t(OPEN|CLOSED)\t/;
const GH_HEADER = 'number\tstate\ttitle\tlabels\tupdated\n';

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
function isNoProse(text: string, { columns, separator, row }: Header, extension: string): boolean {
  const isAtTop = text.split('\n', row).every((line) => /^(sep=.|[\s,;|]*)$/.test(line));
  return columns.known > 1 && (extension !== '.txt' || separator === '\t' || isAtTop);
}

/** The issues in a file. Its content decides how it is read wherever its name leaves that open. */
export async function readIssueFile(name: string, content: string): Promise<IssueFile> {
  const whole = withLineFeeds(content);
  const text = FENCED.exec(whole.trim())?.[1] ?? whole;
  if (!text.trim()) throw badInput(`${name} is empty. Give a file with at least one issue.`);
  const extension = path.extname(name).toLowerCase();
  if (/^\.(json|jsonl|ndjson)$/.test(extension) || isJson(text)) return readJson(name, text);
  if (!/^\.(md|markdown)$/.test(extension)) {
    const sheet = GH_ROW.test(text) ? GH_HEADER + text : text;
    const header = await findHeader(sheet);
    const isSheet = /^\.(csv|tsv|tab)$/.test(extension);
    if (header && (isSheet || isNoProse(sheet, header, extension))) return readTable(name, sheet, header);
    if (isSheet)
      throw badInput(
        `${name} has no column named Title or Summary. Add a header row that names the columns.`,
      );
  }
  return { issues: [await readMarkdown(whole)], warnings: [] };
}
