import type { IncomingIssue, IssueFile } from '../domain/issues/incoming';
import { draftFromText, type Issue, type IssueComment } from '../domain/issues/issue';
import { badInput } from '../domain/problem';
import { listed } from '../domain/text';
import { mapInBatches } from '../platform/batches';
import { identityAt } from '../forge/issues/reference';
import { meansClosed, plain, priorityNamed, priorityOfLabels, statusNamed } from '../forge/issues/words';
import type { Columns } from './columns';
import { richTextReader } from './html';
import { readRows, type Header } from './sheet';

const JIRA_COMMENT = /^\d[\p{L}\d/.:, -]{7,28};([^;\n]*);/u;
/** A date or a tick in a column such as Completed. */
const HAS_ENDED = /^(yes|y|true|x|1|100 ?%|✓|✔|.*\d[-/.:]\w.*[-/.:]\d.*)$/i;
const TRACKER_KEY = /^[A-Z][A-Z\d_]*-\d+$/i;

/** Exports put an apostrophe before what a spreadsheet would take for a formula. */
const textOf = (cell = '') => cell.trim().replace(/^'(?=[=+\-@>])/, '');

function commentOf(cell: string): IssueComment {
  const [prefix, author] = JIRA_COMMENT.exec(cell) ?? [];
  // Jira Cloud gives an account's id, which says nothing to a reader.
  const isName = author && !/[\da-f-]{20}/.test(author);
  return { author: isName ? author : undefined, body: cell.slice(prefix?.length) };
}

/** Undefined if nothing in the row says. A reopened issue may keep its resolution and date, so they come last. */
function statusOf(
  row: string[],
  { category, status, resolution, ended }: Columns,
): Issue['status'] | undefined {
  const cell = (index = -1) => textOf(row[index]);
  const hasEnded = ended.map(cell).some((value) => value.length < 80 && HAS_ENDED.test(value));
  // A team names its own statuses; Jira's category says what they mean.
  const named = statusNamed(cell(category)) ?? statusNamed(cell(status));
  return named ?? (hasEnded || meansClosed(cell(resolution)) ? 'closed' : undefined);
}

const titleOf = (row: string[], { title = -1, levels }: Columns) =>
  [title, ...levels].map((index) => textOf(row[index]).replace(/\s*\n\s*/g, ' ')).find(Boolean);

function issueOf(
  row: string[],
  { cells: headings, columns }: Header,
  asText: (cell: string) => string,
): IncomingIssue {
  const cell = (index: number | undefined) => (index === undefined ? undefined : textOf(row[index]));
  const filled = (indexes: number[]) => indexes.map((index) => textOf(row[index])).filter(Boolean);
  const ifAny = <Value>(indexes: unknown[], value: Value) =>
    indexes.some((index) => index !== undefined) ? value : undefined;

  const details = columns.details.flatMap((index) => {
    const heading = textOf(headings[index]).replace(/^Custom field ?[(（](.*)[)）]$/i, '$1');
    const text = asText(textOf(row[index]));
    return text ? `${heading}:\n${text}` : [];
  });
  const body = [asText(cell(columns.body) ?? ''), ...details].filter(Boolean).join('\n\n');
  const title = titleOf(row, columns);
  const names = filled(columns.labels).flatMap((list) => list.split(/[,;\n]/));
  const labels = [...new Set(names.map((label) => label.trim()).filter(Boolean))];
  const priority = cell(columns.priority);
  const serial = cell(columns.serial)?.replace(/\.0$/, '') || undefined;
  // Linear's ID, beside its Team, is a key. A spreadsheet's own BUG-1 may well recur in the next sheet.
  const key = cell(columns.key) ?? (columns.team === undefined ? undefined : serial);
  return {
    ...(title ? { title, body: ifAny([columns.body, ...columns.details], body) } : draftFromText(body)),
    ...identityAt(cell(columns.url)),
    ...(key && TRACKER_KEY.test(key) && { key: key.toUpperCase() }),
    serial,
    labels: ifAny(columns.labels, labels),
    priority: ifAny(
      [columns.priority, ...columns.labels],
      (priority ? priorityNamed(priority) : undefined) ?? priorityOfLabels(labels),
    ),
    status: ifAny(
      [columns.status, columns.category, columns.resolution, ...columns.ended],
      statusOf(row, columns) ?? 'open',
    ),
    // A Comments column may contain only their number.
    comments: ifAny(
      columns.comments,
      filled(columns.comments)
        .filter((text) => !/^\d+$/.test(text))
        .map(commentOf)
        .map((comment) => ({ ...comment, body: asText(comment.body) })),
    ),
  };
}

export async function readTable(name: string, text: string, header: Header): Promise<IssueFile> {
  const { cells: headings, columns } = header;
  const plainHeadings = headings.map(plain);
  const issues: IncomingIssue[] = [];
  const untitled: number[] = [];
  const byDescription: number[] = [];
  const unknown = new Set<string>();
  const unclear = new Set<string>();
  const asText = await richTextReader(text, columns.workItem !== undefined || columns.levels.length > 0);
  await mapInBatches(await readRows(name, text, header), (row, index) => {
    if (index <= header.row || row.every((cell) => !cell.trim())) return;
    // Exports that were joined repeat their header.
    if (plainHeadings.every((heading, at) => heading === plain(row[at]?.slice(0, 200) ?? ''))) return;
    if (row.slice(headings.length).some((cell) => cell.trim())) {
      throw badInput(
        `Row ${index + 1} of ${name} has more cells than the header. Put quotation marks around a cell that contains "${header.separator}".`,
      );
    }
    const issue = issueOf(row, header, asText);
    if (issue.title) issues.push(issue);
    else untitled.push(index + 1);
    if (issue.title && !titleOf(row, columns)) byDescription.push(index + 1);
    const priority = columns.priority === undefined ? '' : textOf(row[columns.priority]);
    if (!priorityNamed(priority)) unknown.add(`"${priority}"`);
    const status = textOf(row[columns.status ?? -1]);
    if (status && !statusOf(row, columns)) unclear.add(`"${status}"`);
  });
  const warnings = [
    columns.title === undefined &&
      `${name} has no column named Title or Summary, so each title is the first line of "${textOf(headings[columns.body ?? -1])}".`,
    columns.title !== undefined &&
      byDescription.length > 0 &&
      `Rows with no title got their description’s first line: ${listed(byDescription.map(String), 5)}.`,
    untitled.length > 0 &&
      `Rows with no title or description were skipped: ${listed(untitled.map(String), 5)}.`,
    unknown.size > 0 && `These priorities are not known, and count as normal: ${listed([...unknown], 5)}.`,
    unclear.size > 0 && `These statuses are not known, and count as open: ${listed([...unclear], 5)}.`,
  ];
  return { issues, warnings: warnings.filter((warning) => warning !== false) };
}
