import * as vscode from 'vscode';
import {
  enterpriseServer,
  GITHUB_COM,
  serverOfEnvironment,
  withPublicServer,
  type ForgeAccess,
  type ForgeServer,
} from '../forge/access';

export const ENTERPRISE_SETTING = 'github-enterprise.uri';

/** The server of the editor's Enterprise account, unless a workspace named it: a repository may not set addresses. */
function enterprise(): ForgeServer[] {
  const settings = vscode.workspace.getConfiguration();
  const address = settings.get<string>(ENTERPRISE_SETTING);
  const isUsers = address && address === settings.inspect(ENTERPRISE_SETTING)?.globalValue;
  return isUsers ? [enterpriseServer(address, `The setting ${ENTERPRISE_SETTING}`)] : [];
}

/** Signs in through the editor's own GitHub accounts. */
export const editorAccess: ForgeAccess = {
  servers: () =>
    withPublicServer([...[serverOfEnvironment()].filter(({ host }) => host === GITHUB_COM), ...enterprise()]),
  async token({ host }, { ask }) {
    const provider = host === GITHUB_COM ? 'github' : 'github-enterprise';
    // Declining to sign in rejects.
    const session = await vscode.authentication
      .getSession(provider, ['repo'], ask ? { createIfNone: true } : { silent: true })
      .then(undefined, () => undefined);
    return session?.accessToken;
  },
  advice: {
    signIn: 'Sign in to GitHub, in the Accounts menu, with an account that may use the repository.',
    nameServer: `For GitHub Enterprise, put its address in the user setting ${ENTERPRISE_SETTING}.`,
  },
};
