import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codeServer, isQuick } from './code-server';

/** Packages the extension and installs it, once for all the editor tests. */
export default function setup() {
  if (isQuick) return;
  const folder = mkdtempSync(path.join(os.tmpdir(), 'fixwright-installed-'));
  const target = `${process.platform}-${process.arch}`;
  const vsix = path.join(folder, `fixwright-${target}.vsix`);
  const extensions = path.join(folder, 'extensions');
  execFileSync(process.execPath, ['.ci/package/package.mjs', '--target', target, '--out', folder], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const { command, args, env } = codeServer(folder, extensions);
  execFileSync(command, [...args, '--install-extension', vsix], { env });
  process.env.FIXWRIGHT_TEST_EXTENSIONS = extensions;
  return () => rmSync(folder, { recursive: true, force: true });
}
