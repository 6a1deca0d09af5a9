import * as vscode from 'vscode';
import { badInput } from '../domain/problem';
import type { Settings } from '../domain/settings';
import { parseSettings } from './parse-settings';
import { inert } from './text';

const configuration = (scope?: vscode.Uri) => vscode.workspace.getConfiguration('fixwright', scope);

function read(scope?: vscode.Uri) {
  // The editor merges all of its settings for each `getConfiguration`.
  const values = configuration(scope);
  return parseSettings((key) => values.get(key));
}

/** The settings of a workspace folder or of the window, with the default in place of any that is invalid. */
export const settingsOf = (folder?: string): Settings =>
  read(folder ? vscode.Uri.file(folder) : undefined).settings;

/** For reaching models, where a default in place of a mistyped address could send code to the wrong place. */
export function validSettings(): Settings {
  const { settings, mistakes } = read();
  if (mistakes[0]) throw badInput(mistakes[0].message);
  return settings;
}

export async function saveSetting<Key extends keyof Settings>(key: Key, value: Settings[Key]): Promise<void> {
  await configuration().update(key, value, vscode.ConfigurationTarget.Global);
}

export async function openSettings(query = '@ext:fixwright.fixwright'): Promise<void> {
  // In a remote window the user's tab hides what has machine scope, which is nearly everything here.
  const command = vscode.env.remoteName ? 'openRemoteSettings' : 'openSettings';
  await vscode.commands.executeCommand(`workbench.action.${command}`, { query });
}

/** The settings editor saves at each pause in typing, so a mistake is reported only once it has stayed. */
const TYPING_MILLISECONDS = 3000;

export function reportInvalidSettings(): vscode.Disposable {
  let reported: string | undefined;
  const report = async () => {
    const [mistake] = read().mistakes;
    if (mistake?.message === reported) return;
    reported = mistake?.message;
    if (mistake && (await vscode.window.showWarningMessage(inert(mistake.message), 'Open Setting')))
      await openSettings(`fixwright.${mistake.key}`);
  };
  const timer = setTimeout(() => void report(), TYPING_MILLISECONDS);
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('fixwright')) timer.refresh();
    }),
    { dispose: () => clearTimeout(timer) },
  );
}
