import * as vscode from 'vscode';
import { soon } from '../soon';
import type { Visit } from './presenter';

const MOVES_WITH_HEAD = /^\.git\/(logs\/)?HEAD$/;
/** A build or an install writes thousands of files. */
const PAUSE_MILLISECONDS = 300;

/** Redraws on what can make a proof stale without touching the job: a file is written, or HEAD moves. */
export function redrawOnOutsideChanges(visit: Visit, refresh: () => void, hasProof: () => boolean): void {
  const { project, host } = visit;
  const redraw = soon(PAUSE_MILLISECONDS, refresh);
  const written = (uri: vscode.Uri) => {
    const path = host.projects.relativePath(project, uri);
    if (path && (/^\.git(\/|$)/.test(path) ? MOVES_WITH_HEAD.test(path) : hasProof())) redraw();
  };
  const everything = new vscode.RelativePattern(host.projects.uriOf(project, ''), '**');
  const watcher = vscode.workspace.createFileSystemWatcher(everything);
  const listeners = vscode.Disposable.from(
    watcher,
    redraw,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(written)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => written(uri)),
    // The watcher does not see the git folder of a linked worktree, nor one that the user has excluded.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
  );
  visit.ended.addEventListener('abort', () => void listeners.dispose());
}
