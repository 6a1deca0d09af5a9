import * as vscode from 'vscode';
import { serversOf } from '../../models/servers';
import { validSettings } from '../settings';

const secretName = (provider: string) => `key.${provider}`;

/** The servers' keys. They live in the editor's secret storage and nowhere else. */
export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async get(provider: string): Promise<string | undefined> {
    return this.secrets.get(secretName(provider));
  }

  /** Asks for a key and stores it; an empty one removes it. True if there is a new key. */
  async ask(provider: string): Promise<boolean> {
    const isSet = (await this.get(provider)) !== undefined;
    const typed = await vscode.window.showInputBox({
      title: `API Key for ${provider}`,
      prompt: `It is kept in the editor's secret storage.${isSet ? ' Leave it empty to remove the stored key.' : ''}`,
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) => (/[^!-~]/.test(text.trim()) ? 'A key holds no spaces or accents.' : undefined),
    });
    const key = typed?.trim();
    if (key) await this.secrets.store(secretName(provider), key);
    else if (key === '') await this.secrets.delete(secretName(provider));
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
