import * as vscode from 'vscode';
import type { Projects } from './projects';
import { sentenceOf } from './indexing/summary';

/** Logs the repositories that open or fail to, and each change of state of an index or a job. */
export function logEvents(projects: Projects, log: vscode.LogOutputChannel): vscode.Disposable[] {
  return [
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('fixwright')) log.info('The settings changed.');
    }),
    projects.onDidScan(() => {
      for (const { message } of projects.problems) log.warn(message);
    }),
    projects.onDidOpen(({ repository, events }) => {
      log.info(`Opened ${repository.root}`);
      let last = '';
      events.on('index', (status) => {
        const state = `${status.phase} ${status.notice ?? ''}`;
        if (state !== last) log.info(`${repository.name}: ${sentenceOf(status)}`);
        last = state;
      });
      events.on('notice', (text) => log.warn(text));
      events.on('stopped', ({ id, status, cursor, problem }) =>
        log.info(`Job ${id} is ${status} at ${cursor.stage}. ${problem?.message ?? ''}`),
      );
    }),
  ];
}
