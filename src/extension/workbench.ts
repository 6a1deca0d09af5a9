import { createReadStream } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';

/** Sets `fixwright.NAME` for the manifest's `when` clauses. */
export const setContext = (name: string, value: unknown) =>
  void vscode.commands.executeCommand('setContext', `fixwright.${name}`, value);

/** Asks before something is lost. */
export const confirm = async (question: string, detail: string, button: string) =>
  (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) !== undefined;

export async function openWorktreeIn(place: 'terminal' | 'window', folder: string): Promise<void> {
  if (place === 'terminal') vscode.window.createTerminal({ name: 'Fixwright worktree', cwd: folder }).show();
  else
    await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder), {
      forceNewWindow: true,
    });
}

export interface ChosenFile {
  name: string;
  /** Its path, if it is on this machine. */
  location: string | undefined;
  read(): AsyncIterable<Buffer>;
}

export async function chooseFile(options: vscode.OpenDialogOptions): Promise<ChosenFile | undefined> {
  const [file] = (await vscode.window.showOpenDialog(options)) ?? [];
  if (!file) return undefined;
  return {
    name: path.posix.basename(file.path),
    location: file.scheme === 'file' ? file.fsPath : undefined,
    async *read() {
      // A remote window's dialog also offers the user's own machine, which only the editor can read.
      if (file.scheme === 'file') yield* createReadStream(file.fsPath);
      else yield Buffer.from(await vscode.workspace.fs.readFile(file));
    },
  };
}
