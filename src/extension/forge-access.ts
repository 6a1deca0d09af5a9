import * as vscode from 'vscode';
import { forgeTerms } from '../domain/forge';
import { TOKEN_RIGHTS, type ForgeAccess } from '../forge/access';
import {
  enterpriseServer,
  GITHUB_COM,
  gitHubOfEnvironment,
  namedServer,
  withPublicServers,
  type ForgeServer,
} from '../forge/servers';
import { settingsOf } from './settings';

const ENTERPRISE_SETTING = 'github-enterprise.uri';
export const FORGE_SETTINGS = [ENTERPRISE_SETTING, 'fixwright.forges'];

/** The server of the editor's Enterprise account, unless a workspace named it: a repository may not set addresses. */
function enterprise(): ForgeServer[] {
  const settings = vscode.workspace.getConfiguration();
  const address = settings.get<string>(ENTERPRISE_SETTING);
  const isUsers = address && address === settings.inspect(ENTERPRISE_SETTING)?.globalValue;
  return isUsers ? [enterpriseServer(address, `The setting ${ENTERPRISE_SETTING}`)] : [];
}

async function gitHubToken(
  { host }: ForgeServer,
  options: vscode.AuthenticationGetSessionOptions,
): Promise<string | undefined> {
  const provider = host === GITHUB_COM ? 'github' : 'github-enterprise';
  // Declining to sign in rejects.
  const session = await vscode.authentication
    .getSession(provider, ['repo'], options)
    .then(undefined, () => undefined);
  return session?.accessToken;
}

/** By its whole address, so that a token does not follow a setting to another port or protocol. */
const secretName = ({ pages }: ForgeServer) => `forge.${pages}`;

/** Signs in to GitHub through the editor's own accounts, and to the others with a token in its secret storage. */
export class EditorAccess implements ForgeAccess {
  readonly advice = {
    signIn: ({ kind }: ForgeServer) =>
      kind === 'github'
        ? 'Sign in to GitHub, in the Accounts menu, with an account that may use the repository.'
        : `Run "Fixwright: Set GitLab or Gitea Token" with a token ${TOKEN_RIGHTS[kind]}.`,
    nameServer: `Name a GitLab or Gitea server of your own in the setting fixwright.forges. For GitHub Enterprise, put its address in the user setting ${ENTERPRISE_SETTING}.`,
  };

  constructor(private readonly secrets: vscode.SecretStorage) {}

  servers(): ForgeServer[] {
    return withPublicServers([
      ...settingsOf().forges.map((one) => namedServer(one)),
      ...[gitHubOfEnvironment()].filter(({ host }) => host === GITHUB_COM),
      ...enterprise(),
    ]);
  }

  async token(server: ForgeServer, { ask }: { ask: boolean }): Promise<string | undefined> {
    if (server.kind === 'github') return gitHubToken(server, ask ? { createIfNone: true } : { silent: true });
    return (await this.secrets.get(secretName(server))) ?? (ask ? this.askFor(server) : undefined);
  }

  async signInAgain(host: string): Promise<void> {
    const server = this.servers().find((one) => one.host === host);
    if (server)
      await (server.kind === 'github' ? gitHubToken(server, { forceNewSession: true }) : this.askFor(server));
  }

  async askForAnyServer(): Promise<void> {
    const choices = this.servers()
      .filter(({ kind }) => kind !== 'github')
      .map(async (server) => ({
        label: server.host,
        description: `${forgeTerms(server.kind).name}${(await this.secrets.get(secretName(server))) ? ', has a token' : ''}`,
        server,
      }));
    const choice = await vscode.window.showQuickPick(Promise.all(choices), {
      placeHolder: 'Choose a server. Name your own in the setting fixwright.forges',
    });
    if (choice) await this.askFor(choice.server);
  }

  private async askFor(server: ForgeServer): Promise<string | undefined> {
    const isSet = (await this.secrets.get(secretName(server))) !== undefined;
    const typed = await vscode.window.showInputBox({
      title: `Token for ${server.pages}`,
      prompt: `Paste an access token ${TOKEN_RIGHTS[server.kind]}. It is kept in the editor's secret storage.${isSet ? ' Leave it empty to remove the stored one.' : ''}`,
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        /[^!-~]/.test(text.trim()) ? 'A token cannot contain spaces or accents.' : undefined,
    });
    const token = typed?.trim();
    if (token) await this.secrets.store(secretName(server), token);
    else if (token === '') await this.secrets.delete(secretName(server));
    return token || undefined;
  }
}
