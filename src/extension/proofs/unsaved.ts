import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { badInput } from '../../domain/problem';
import { listed } from '../../domain/text';
import type { Projects } from '../projects';

const dirtyDocuments = () => vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);

export const unsavedPaths = (projects: Projects, project: Project) =>
  dirtyDocuments()
    .flatMap(({ uri }) => projects.relativePath(project, uri) ?? [])
    // Such as a commit message.
    .filter((path) => !path.startsWith('.git/'));

export const unsavedCaveat = (paths: string[]) => `Unsaved edits in ${listed(paths)} were not tested.`;

/** False if the user backs out. */
export async function offerToSave(projects: Projects, project: Project): Promise<boolean> {
  const paths = unsavedPaths(projects, project);
  if (paths.length === 0) return true;
  const answer = await vscode.window.showWarningMessage(
    'Save your changes first?',
    { modal: true, detail: `Only saved files are tested. There are unsaved edits in ${listed(paths)}.` },
    'Save',
    'Use Saved Files',
  );
  if (answer !== 'Save') return answer !== undefined;
  for (const document of dirtyDocuments()) {
    const path = projects.relativePath(project, document.uri);
    if (path && paths.includes(path) && !(await document.save()) && document.isDirty)
      throw badInput(`${path} could not be saved.`);
  }
  return true;
}

/** Calls `listener` when a document gets unsaved edits, or no longer has any. */
export function onDidChangeUnsaved(listener: () => void): vscode.Disposable {
  let known = '';
  const check = () => {
    const now = dirtyDocuments()
      .flatMap(({ uri }) => (uri.scheme === 'file' ? uri.path : []))
      .join('\n');
    if (now === known) return;
    known = now;
    listener();
  };
  const { onDidChangeTextDocument, onDidSaveTextDocument, onDidCloseTextDocument } = vscode.workspace;
  return vscode.Disposable.from(
    onDidChangeTextDocument(check),
    onDidSaveTextDocument(check),
    onDidCloseTextDocument(check),
  );
}
