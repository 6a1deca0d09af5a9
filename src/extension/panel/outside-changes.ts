import * as vscode from 'vscode';
import type { Visit } from './presenter';

const MOVES_WITH_HEAD = /^\.git\/(logs\/)?HEAD$/;

/** Redraws on what can make a proof stale without touching the job: a file of its change is written, or HEAD moves. */
export function redrawOnOutsideChanges(visit: Visit, isInChange: (path: string) => boolean): void {
  const { project, host } = visit;
  const written = (uri: vscode.Uri) => {
    const path = host.projects.relativePath(project, uri);
    if (path && (isInChange(path) || MOVES_WITH_HEAD.test(path))) visit.redraw();
  };
  const everything = new vscode.RelativePattern(host.projects.uriOf(project, ''), '**');
  const watcher = vscode.workspace.createFileSystemWatcher(everything);
  const listeners = vscode.Disposable.from(
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(written)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => written(uri)),
    // The watcher does not see the git folder of a linked worktree, nor one that the user has excluded.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && visit.redraw()),
  );
  visit.ended.addEventListener('abort', () => void listeners.dispose());
}
