import { writeFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { scratchFolder } from '../support/repository';

/** A folder for the PATH with Claude Code but not its adapter, and an `npm` whose global install adds that. */
export function installStandInClaude() {
  const folder = scratchFolder('claude-');
  const script = (name: string, text: string) =>
    writeFileSync(path.join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  script('claude', 'exit 1');
  script(
    'npm',
    `[ "$*" = 'install -g @agentclientprotocol/claude-agent-acp' ] || exec '${which.sync('npm')}' "$@"
cp '${folder}/claude' '${folder}/claude-agent-acp'`,
  );
  return folder;
}
