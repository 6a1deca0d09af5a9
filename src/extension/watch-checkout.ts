import * as vscode from 'vscode';
import type { Project } from '../app/project';
import type { Projects } from './projects';
import { soon } from './soon';

const MOVES_WITH_HEAD = /^\.git\/(logs\/)?HEAD$/;
/** A build or an install writes thousands of files. */
const PAUSE_MILLISECONDS = 300;

/** Calls `refresh` on what can make a proof stale without touching its job: a file is written, or HEAD moves. */
export function watchCheckout(
  projects: Projects,
  project: Project,
  refresh: () => void,
  hasProof: () => boolean,
): vscode.Disposable {
  const refreshSoon = soon(PAUSE_MILLISECONDS, refresh);
  const written = (uri: vscode.Uri) => {
    const path = projects.relativePath(project, uri);
    if (path && (/^\.git(\/|$)/.test(path) ? MOVES_WITH_HEAD.test(path) : hasProof())) refreshSoon();
  };
  const everything = new vscode.RelativePattern(projects.uriOf(project, ''), '**');
  const watcher = vscode.workspace.createFileSystemWatcher(everything);
  return vscode.Disposable.from(
    watcher,
    refreshSoon,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(written)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => written(uri)),
    // The watcher does not see the git folder of a linked worktree, nor one that the user has excluded.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
  );
}
