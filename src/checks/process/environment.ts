import path from 'node:path';
import { redact } from '../../domain/redact';

const SECRET_NAME =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|COOKIE|WEBHOOK|(^|_)(KEYS?|PAT|PASS|AUTH|DSN|JWT)(_|$)|._PWD$/i;
const ACCOUNTS = /^(ANTHROPIC|OPENAI|AZURE|AWS|GH|GITHUB|GITLAB|GITEA|FORGEJO|HF|FIXWRIGHT)_/i;
// These describe the process that started ours, or lead back to the user's checkout.
const OUR_OWN =
  /^(GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|SSL_CA)|VSCODE_|ELECTRON_|VITEST|JEST_|PYTEST_CURRENT|npm_(package|lifecycle|config_(local_)?prefix))|^(NODE_(TEST_CONTEXT|ENV|CHANNEL_\w+|V8_COVERAGE)|VIRTUAL_ENV|UV_PROJECT_ENVIRONMENT|INIT_CWD|PWD|OLDPWD)$/i;

export const isSecret = (name: string, value: string) => SECRET_NAME.test(name) || redact(value) !== value;

/** Our environment without its secrets, with `programs` first on its PATH. */
export function environment(programs: string[]): Record<string, string> {
  const kept = Object.entries(process.env).flatMap(([name, value = '']): [string, string][] =>
    isSecret(name, value) || ACCOUNTS.test(name) || OUR_OWN.test(name) || /^path$/i.test(name)
      ? []
      : [[name, value]],
  );
  return { ...Object.fromEntries(kept), PATH: [...programs, process.env.PATH].join(path.delimiter) };
}
