// Runs a command with a loopback of its own and no other network, so that no real agent reaches its maker's servers.
import { spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';

const { CI = '', LANG = '' } = process.env;
const PATH = [path.join(os.homedir(), '.cache/fixwright-test/bubblewrap/bin'), process.env.PATH].join(':');
const here = process.cwd();
const { status, error } = spawnSync(
  'bwrap',
  [
    ...['--unshare-net', '--unshare-pid', '--die-with-parent'],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp', '--tmpfs', '/run'],
    ...['--bind', here, here, '--', ...process.argv.slice(2)],
  ],
  // The tests' repositories are kept out of /tmp, where an agent may write.
  // No key, proxy or setting of the developer's goes in.
  {
    stdio: 'inherit',
    env: { PATH, CI, LANG, HOME: os.homedir(), TMPDIR: '/run', NO_COLOR: '1', FIXWRIGHT_TEST_OFFLINE: '1' },
  },
);
if (error) console.error(`These tests need Linux and bubblewrap: ${error.message}`);
process.exit(status ?? 1);
