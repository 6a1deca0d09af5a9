import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Database } from '../../../src/platform/sqlite';
import { runCli } from '../../support/cli';
import { CART_ISSUE, checkoutState, commandLineFor, openTestProject } from '../../support/project';
import { scratchFolder } from '../../support/repository';
import { findTool } from '../../support/tools';
import { figure } from './support';

// The home folder is a small disk of its own, which is filled once the plan waits for approval.
const FILL_AND_FREE = `
  cp "$CONFIG" "$FIXWRIGHT_HOME"
  echo "$ISSUE" | "$@" fix --issue - >/dev/null 2>&1
  job=$("$@" jobs | cut -d' ' -f1)
  head -c 99999999 /dev/zero > "$FIXWRIGHT_HOME/filler" 2>/dev/null
  truncate -s "-$FREE" "$FIXWRIGHT_HOME/filler"
  "$@" resume "$job" --yes --json 2>/dev/null; printf '\\0'
  rm "$FIXWRIGHT_HOME/filler"
  "$@" resume "$job" --yes --json`;

test('a full disk stops a job with a message, and it resumes once there is room', async (context) => {
  const bwrap = findTool('bwrap', 'bubblewrap') ?? context.skip();
  const opened = await openTestProject();
  const { cwd } = commandLineFor(opened);
  const before = checkoutState(opened.repository);
  let stopped = 0;
  const rooms = [0, 16, 32, 48, 64, 96, 128, 160, 224, 288];
  for (const kilobytes of rooms) {
    const home = scratchFolder();
    const disk = [
      '--die-with-parent',
      '--unshare-pid',
      '--dev-bind',
      '/',
      '/',
      '--size',
      '8000000',
      '--tmpfs',
      home,
    ];
    const cli = [process.execPath, path.resolve('dist/cli.js')];
    const config = path.join(opened.home, 'config.json');
    const env = { FIXWRIGHT_HOME: home, CONFIG: config, ISSUE: CART_ISSUE, FREE: `${kilobytes}K` };
    const { stdout } = await execa(bwrap, [...disk, 'sh', '-c', FILL_AND_FREE, 'sh', ...cli], {
      cwd,
      env,
      timeout: 60_000,
    });
    const [full, freed] = stdout.split('\0').map((text) => JSON.parse(text));
    if (full.status !== 'ready') {
      stopped++;
      expect(JSON.stringify(full), `${kilobytes} KB free`).toMatch(/space/i);
    }
    expect(freed).toMatchObject({ status: 'ready', diff: expect.stringContaining('item.quantity') });
    expect(checkoutState(opened.repository)).toEqual(before);
  }
  expect(stopped).toBeGreaterThan(0);
  figure(`A full disk stopped ${stopped} of ${rooms.length} jobs; all resumed`);
});

test('a corrupt index is rebuilt, and a store from a newer release is refused untouched', async () => {
  const opened = await openTestProject();
  await opened.project.close();
  const options = commandLineFor(opened);
  const built = await runCli(['index'], options);
  const indexes = path.join(opened.home, 'indexes');
  const files = readdirSync(indexes, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(files).not.toEqual([]);
  for (const { parentPath, name } of files) writeFileSync(path.join(parentPath, name), 'x'.repeat(9000));
  expect(await runCli(['index'], options)).toMatchObject({ exitCode: 0, json: built.json });

  const file = path.join(opened.project.stateFolder, 'store.sqlite');
  const database = new Database(file);
  database.exec('PRAGMA user_version = 99');
  database.close();
  const bytes = readFileSync(file);
  const refused = await runCli(['jobs'], options);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Update Fixwright') });
  expect(readFileSync(file)).toEqual(bytes);
});
