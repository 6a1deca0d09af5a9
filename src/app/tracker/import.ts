import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { MAX_ISSUE_CHARACTERS, withComments, type Issue } from '../../domain/issues/issue';
import { badInput } from '../../domain/problem';
import { listed } from '../../domain/text';
import { readIssueFile } from '../../issue-files/read';
import { readText } from '../../platform/read-text';
import type { Store } from '../../store/store';
import type { Project } from '../project';
import { storeIssues, type ReceivedIssue } from './receive';

const MAX_BYTES = 50_000_000;
const MAX_ISSUES = 50_000;

export interface Imported {
  /** In the file's order, whether new or not. */
  issues: Issue[];
  summary: string;
  warnings: string[];
}

export function summarise(received: ReceivedIssue[]): string {
  const count = (
    outcome: ReceivedIssue['outcome'],
    isClosed?: (one: ReceivedIssue) => boolean | undefined,
  ) => {
    const all = received.filter((one) => one.outcome === outcome);
    const closed = all.filter((one) => isClosed?.(one)).length;
    const closedNote = closed > 0 ? ` (${closed.toLocaleString('en')} as closed)` : '';
    return `${all.length.toLocaleString('en')} ${outcome}${closedNote}`;
  };
  return [
    count('added', ({ issue }) => issue.status === 'closed'),
    count('updated', ({ wasClosedBySource }) => wasClosedBySource),
    count('unchanged'),
  ].join(', ');
}

/** One name for the file however it was reached, which stays valid if it moves with the checkout. */
async function locationOf(file: string, root: string): Promise<string> {
  const real = await realpath(file).catch(() => file);
  return real.startsWith(root + path.sep) ? `./${path.relative(root, real)}` : real;
}

export interface FileToImport {
  name: string;
  /** Where it is on disk, which tells it from other files of its name. */
  location?: string;
  bytes: AsyncIterable<Buffer>;
  encoding?: string;
}

/** Reads a file of issues and stores them. If any part of it cannot be read, nothing is stored. */
export async function importInto(
  store: Store,
  root: string,
  { name, location, bytes, encoding }: FileToImport,
): Promise<Imported> {
  if (/\.(xlsx?|ods|numbers)$/i.test(name)) throw badInput(`${name} is a workbook. Save it as CSV UTF-8.`);
  const ifTooLarge = 'Export fewer issues at a time.';
  const text = await readText(bytes, { name, encoding, maxBytes: MAX_BYTES, ifTooLarge });
  const { issues, warnings } = await readIssueFile(name, text);
  if (issues.length > MAX_ISSUES)
    throw badInput(`${name} has more than ${MAX_ISSUES.toLocaleString('en')} issues. ${ifTooLarge}`);
  for (const [index, { title, body = '', comments = [] }] of issues.entries()) {
    if (!title) throw badInput(`Issue ${index + 1} of ${name} has no title. Give it one.`);
    if (title.length + withComments({ title, body, comments }).body.length > MAX_ISSUE_CHARACTERS) {
      throw badInput(
        `Issue ${index + 1} of ${name} is longer than ${MAX_ISSUE_CHARACTERS.toLocaleString('en')} characters. Shorten its logs.`,
      );
    }
  }
  const received = await storeIssues(store, issues, {
    file: path.basename(name),
    location: location && (await locationOf(location, root)),
  });
  const repeats = issues.length - received.length;
  if (repeats > 0) warnings.push(`Duplicate rows were skipped: ${repeats.toLocaleString('en')}.`);
  const kept = received.filter(({ keptOwnText }) => keptOwnText).map(({ issue }) => `"${issue.title}"`);
  if (kept.length > 0)
    warnings.push(`Edited both here and in the file, so your version was kept: ${listed(kept, 5)}.`);
  return { issues: received.map(({ issue }) => issue), summary: summarise(received), warnings };
}

export async function importIssues(project: Project, file: FileToImport): Promise<Imported> {
  const imported = await importInto(project.store, project.repository.root, file);
  project.engine.changed();
  return imported;
}
