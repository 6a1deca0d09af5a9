import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { queueIssues } from '../../app/tracker/queue';
import { counted } from '../../domain/text';
import type { ModelSetup } from '../models/setup';
import { warn } from './forge';

export async function queueWithProgress(
  project: Project,
  issueIds: string[],
  setup: ModelSetup,
): Promise<void> {
  if (!(await setup.prepare(project))) return;
  const stop = new AbortController();
  const title = `Queueing ${counted(issueIds.length, 'issue')}`;
  let lastWarning: string | undefined;
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (progress, cancellation) => {
      cancellation.onCancellationRequested(() => stop.abort());
      return queueIssues(project, issueIds, {
        signal: stop.signal,
        onQueued(_job, warning) {
          lastWarning = warning;
          progress.report({ increment: 100 / issueIds.length });
        },
      });
    },
  );
  warn(lastWarning);
}
