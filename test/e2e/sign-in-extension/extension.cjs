// Signs in to the stand-in GitHub. The editor still asks the user to allow it.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const vscode = require('vscode');

const changed = new vscode.EventEmitter();
let sessions = [];

exports.activate = () =>
  vscode.authentication.registerAuthenticationProvider('github', 'GitHub', {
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
