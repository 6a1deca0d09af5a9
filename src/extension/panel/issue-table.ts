import * as vscode from 'vscode';
import {
  knowsForgeAccount,
  getIssue,
  listLabels,
  countIssues,
  listIssues,
  newestJob,
  setPriority,
} from '../../app/tracker/issues';
import { textOf } from '../../domain/issues/issue';
import { ISSUES_PER_PAGE, type IssueTable } from '../../domain/issues/list';
import { jobWords, ProjectItem } from '../sidebar/items';
import { soon } from '../soon';
import type { Presenter, Visit } from './presenter';
import type { RouteOf } from './route';

/** Running jobs write to the store all the time, and the table need not follow each write. */
const REDRAW_MILLISECONDS = 200;

export function presentIssueTable(visit: Visit, route: RouteOf<'issues'>): Presenter {
  const { project, host } = visit;
  let { query } = route;
  const drawSoon = soon(REDRAW_MILLISECONDS, () => visit.redraw());
  project.events.on('changed', drawSoon);
  visit.ended.addEventListener('abort', () => project.events.off('changed', drawSoon));

  function draw(): IssueTable {
    const total = countIssues(project, query);
    const lastPage = Math.max(0, Math.ceil(total / ISSUES_PER_PAGE) - 1);
    const shown = {
      ...query,
      offset: Math.min(query.offset, lastPage * ISSUES_PER_PAGE),
      limit: ISSUES_PER_PAGE,
    };
    const rows = listIssues(project, shown).map(({ issue, job }) => {
      const { id, title, priority, labels, status, createdAt, origin } = issue;
      const words = job && { status: job.status, words: jobWords(job) };
      return { id, title, priority, labels, status, createdAt, number: origin?.number, job: words };
    });

    const [labels, hasAccount] = [listLabels(project), knowsForgeAccount(project)];
    return {
      kind: 'issues',
      repository: project.repository.name,
      query: shown,
      total,
      labels,
      hasAccount,
      rows,
    };
  }

  return {
    draw,
    handlers: {
      queryIssues(next) {
        query = next;
        visit.remember({ ...route, query });
        visit.redraw();
      },
      prioritiseIssues: ({ ids, priority }) => setPriority(project, ids, priority),
      queueIssues: ({ ids }) => host.queueIssues(project, ids),
      importIssues: async () => {
        await vscode.commands.executeCommand('fixwright.importIssues', new ProjectItem(project));
      },
      showIssue({ id }) {
        const job = newestJob(project, id);
        const stored = getIssue(project, id);
        const issue = { id, text: textOf(stored), priority: stored.priority };
        visit.navigate(
          job ? { kind: 'job', jobId: job.id } : { kind: 'composer', mode: 'fix', hints: [], issue },
        );
      },
    },
  };
}
