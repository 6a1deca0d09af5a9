import * as vscode from 'vscode';
import { keyVariable, serversOf } from '../../models/servers';
import { validSettings } from '../settings';

const secretName = (provider: string) => `key.${provider}`;

const allowedName = (provider: string) => `key.fromEnvironment.${provider}`;

/** The servers' keys: those in the editor's secret storage, and those in the environment that the user has allowed. */
export class Keys {
  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly state: vscode.Memento,
  ) {}

  async get(provider: string): Promise<string | undefined> {
    const stored = await this.secrets.get(secretName(provider));
    return stored ?? (this.state.get(allowedName(provider)) ? process.env[keyVariable(provider)] : undefined);
  }

  async allowFromEnvironment(provider: string): Promise<void> {
    if (process.env[keyVariable(provider)]) await this.state.update(allowedName(provider), true);
  }

  /** Asks for a key and stores it; an empty one removes it. True if there is a new key. */
  async ask(provider: string): Promise<boolean> {
    const isSet = (await this.get(provider)) !== undefined;
    const typed = await vscode.window.showInputBox({
      title: `API Key for ${provider}`,
      prompt: `It is kept in the editor's secret storage.${isSet ? ' Leave it empty to stop using the current key.' : ''}`,
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        /[^!-~]/.test(text.trim()) ? 'A key cannot contain spaces or accents.' : undefined,
    });
    const key = typed?.trim();
    if (key) await this.secrets.store(secretName(provider), key);
    else if (key === '')
      await Promise.all([
        this.secrets.delete(secretName(provider)),
        this.state.update(allowedName(provider), undefined),
      ]);
    return Boolean(key);
  }

  async askForAnyServer(): Promise<void> {
    const choices = serversOf(validSettings()).map(async ({ name }) => ({
      label: name,
      description: (await this.get(name)) ? 'has a key' : '',
    }));
    const choice = await vscode.window.showQuickPick(Promise.all(choices), {
      placeHolder: 'Choose a server',
    });
    if (choice) await this.ask(choice.label);
  }
}
