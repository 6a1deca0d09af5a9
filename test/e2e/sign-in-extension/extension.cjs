// Signs in to the stand-in GitHub. The editor still asks the user to allow it.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const vscode = require('vscode');

function provide(id, label) {
  const changed = new vscode.EventEmitter();
  let sessions = [];
  vscode.authentication.registerAuthenticationProvider(id, label, {
    onDidChangeSessions: changed.event,
    getSessions: async () => sessions,
    async createSession(scopes) {
      sessions = [{ id: 'one', accessToken: 'stand-in-token', account: { id: '1', label: 'me' }, scopes }];
      changed.fire({ added: sessions, removed: [], changed: [] });
      return sessions[0];
    },
    async removeSession() {
      changed.fire({ added: [], removed: sessions.splice(0), changed: [] });
    },
  });
}

exports.activate = () => {
  provide('github', 'GitHub');
  provide('github-enterprise', 'GitHub Enterprise Server');
};
