import * as vscode from 'vscode';
import type { IndexStatus } from '../../domain/codebase';
import type { Projects } from '../projects';
import { inert } from '../text';

const LAST_WARNING = 'index.told';

/** Says once, not once a window, why an index that is ready searches without vectors. Its status keeps saying so. */
export function warnWhenVectorsFail(projects: Projects, state: vscode.Memento): vscode.Disposable {
  async function warn({ phase, notice }: IndexStatus) {
    if (phase !== 'ready' || !notice || notice === state.get(LAST_WARNING)) return;
    void state.update(LAST_WARNING, notice);
    if (await vscode.window.showWarningMessage(inert(notice), 'Show Index'))
      await vscode.commands.executeCommand('fixwright.showIndex');
  }
  return projects.onDidOpen(({ events }) => events.on('index', (status) => void warn(status)));
}
