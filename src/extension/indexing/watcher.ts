import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import type { Projects } from '../projects';

/** A failure shows in the index's status, so nobody needs to wait for this. */
export function updateIndex(project: Project): void {
  project.codebase.update().catch(() => undefined);
}

function watch(projects: Projects, project: Project): vscode.Disposable {
  // The whole repository, also when the open folder is only a part of it.
  const everything = new vscode.RelativePattern(projects.uriOf(project, ''), '**');
  const watcher = vscode.workspace.createFileSystemWatcher(everything);
  const changed = (uri: vscode.Uri) => {
    const file = projects.relativePath(project, uri);
    if (file) project.codebase.changed([file]);
  };
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(changed),
    watcher.onDidChange(changed),
    watcher.onDidDelete(changed),
    // A save is heard of sooner than the watcher reports it.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => changed(uri)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (['fixwright.index', 'fixwright.embedder'].some((key) => change.affectsConfiguration(key)))
        updateIndex(project);
    }),
  );
}

/** Indexes each repository when it opens, and keeps its index current until it closes. */
export function keepIndexesCurrent(projects: Projects): vscode.Disposable {
  const watchers = new Map<Project, vscode.Disposable>();
  return vscode.Disposable.from(
    projects.onDidOpen((project) => {
      watchers.set(project, watch(projects, project));
      // Starting the index's process, on top of all else that opening does, would stall the extension host.
      setImmediate(updateIndex, project);
    }),
    projects.onDidClose((project) => {
      watchers.get(project)?.dispose();
      watchers.delete(project);
    }),
    { dispose: () => void vscode.Disposable.from(...watchers.values()).dispose() },
  );
}
