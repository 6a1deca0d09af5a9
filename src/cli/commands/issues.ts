import { listIssues } from '../../app/tracker/issues';
import { loadIssues } from '../../app/tracker/forge';
import { importIssues, summarise } from '../../app/tracker/import';
import type { ReceivedIssue } from '../../app/tracker/receive';
import { withComments, type Issue } from '../../domain/issues/issue';
import { IssueFilter, type IssueQuery } from '../../domain/issues/list';
import { badInput } from '../../domain/problem';
import { EncodingError } from '../../platform/read-text';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import { openInput } from '../read-issue';
import type { Result } from '../result';
import { colours, lines, say } from '../terminal';

export interface FilterOptions {
  search?: string;
  label?: string[];
  mine?: boolean;
}

export function filterOf({ search: text, label: labels, mine }: FilterOptions): IssueFilter {
  const { data } = IssueFilter.safeParse({ text, labels, mine });
  if (!data) throw badInput('Search for at most 256 characters and 20 labels.');
  return data;
}

function resultOf(issues: Issue[], ifNone: string): Result {
  const json = issues.map((issue) => {
    const { id, priority, labels, status } = issue;
    return { id, ...withComments(issue), priority, labels, status };
  });
  const rows = issues.map(
    ({ id, status, priority, title, origin }) =>
      `${id}  ${status.padEnd(6)} ${priority.padEnd(6)} ${origin ? `#${origin.number} ` : ''}${title}`,
  );
  return { json, text: lines(rows.length > 0 ? rows : [ifNone]) };
}

export const list = (options: CommonOptions & FilterOptions & Partial<Pick<IssueQuery, 'status'>>) =>
  withProject(options, (project) => {
    const rows = listIssues(project, { ...filterOf(options), status: options.status });
    const issues = rows.map(({ issue }) => issue);
    return Promise.resolve(resultOf(issues, 'No issues. Add some with: fixwright issues import FILE'));
  });

export const importFile = (file: string, options: CommonOptions & { encoding?: string }) =>
  withProject(options, async (project) => {
    try {
      const imported = await importIssues(project, { ...openInput(file), encoding: options.encoding });
      for (const warning of imported.warnings) say(warning, colours.yellow);
      say(`${imported.summary}.`);
      return resultOf(imported.issues, 'The file contains no issues.');
    } catch (error) {
      if (!(error instanceof EncodingError)) throw error;
      throw badInput(`${error.message} Or name its encoding, as in --encoding windows-1252.`);
    }
  });

export const sync = (options: CommonOptions & FilterOptions & { pages: number }) =>
  withProject(options, async (project) => {
    const all: ReceivedIssue[] = [];
    let hasMore = true;
    for (let page = 1; hasMore && page <= options.pages; page++) {
      const loaded = await loadIssues(project, {
        filter: filterOf(options),
        page,
        signIn: 'silent',
        maxWaitSeconds: 60,
        isThorough: true,
      });
      all.push(...loaded.received);
      hasMore = loaded.hasMore;
    }
    say(`${summarise(all)}.${hasMore ? '  There are more; raise --pages to get them.' : ''}`);
    const issues = all.map(({ issue }) => issue);
    return resultOf(issues, 'The repository has no such open issue.');
  });
