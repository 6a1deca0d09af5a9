import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { tryTests, type TriedTests } from '../../app/setup/try-tests';
import { CONFIG_FILE } from '../../checks/config';
import { saveConfig } from '../../checks/save-config';
import { askPermissionFor } from '../ask-permission';
import { withCancellableProgress } from '../progress';

const askPermission = askPermissionFor('They run in a worktree, with your permissions.');

/** Nothing if the user cancels or gives no permission. */
function tryWithProgress(project: Project): Thenable<TriedTests | undefined> {
  return withCancellableProgress('Trying the tests', async (signal, onActivity) => {
    try {
      const tried = await tryTests(project, { signal, onActivity, askPermission });
      return tried.needsPermission ? undefined : tried;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  });
}

/** Tries the tests in a worktree, says how that went, and offers to save what worked. */
export async function tryTheTests(project: Project): Promise<void> {
  const tried = await tryWithProgress(project);
  if (!tried) return;
  const { findings, keys } = tried;
  const [summary, ...others] = findings;
  const detail = [
    ...others.map(({ message }) => message),
    ...(keys
      ? [`These settings were tried, and can be added to ${CONFIG_FILE}:\n${JSON.stringify(keys)}`]
      : []),
  ];
  const isFine = findings.every(({ status }) => status === 'ok');
  const show = isFine ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const title = !summary
    ? 'No test command was found'
    : isFine
      ? 'The tests work in a worktree'
      : 'The tests have a problem';
  const text = [summary?.message ?? `Name one as "test" in ${CONFIG_FILE}.`, ...detail].join('\n\n');
  const chosen = await show(title, { modal: true, detail: text }, ...(keys ? [`Save ${CONFIG_FILE}`] : []));
  if (!chosen || !keys) return;
  await vscode.window.showTextDocument(vscode.Uri.file(await saveConfig(project.repository.root, keys)));
}
