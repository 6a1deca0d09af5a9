import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openShop } from '../../delivery/support';
import { runCli, spawnCli } from '../../support/cli';
import { commandLineFor, SHOP } from '../../support/project';
import { scratchFolder } from '../../support/repository';
import { findTool } from '../../support/tools';
import { figure } from './support';

const NAMES = Array.from({ length: 30 }, (_, index) => `data/${String(index).padStart(2, '0')}.txt`);
const BODY = 'A line that stays.\n'.repeat(1000);
const [COMMITTED, FIXED] = [`wrong\n${BODY}`, `right\n${BODY}`];
const [OLD, NEW] = [`${COMMITTED}mine\n`, `${FIXED}mine\n`];
const each = (text: string) => Object.fromEntries(NAMES.map((name) => [name, text]));

/** A job that changes 30 files, each of which holds uncommitted work, the first hidden from git. */
async function prepare() {
  const shop = await openShop({ files: { ...SHOP, ...each(COMMITTED) } });
  const { job } = await shop.offered(each(FIXED));
  await shop.project.close();
  shop.repository.git('update-index', '--skip-worktree', NAMES[0]);
  shop.repository.write(each(OLD));
  return { repository: shop.repository, job, options: commandLineFor(shop) };
}

/** How many files are new. Each of the others must be wholly old. */
function countNew(read: (name: string) => string): number {
  expect(NAMES.filter((name) => ![OLD, NEW].includes(read(name)))).toEqual([]);
  return NAMES.filter((name) => read(name) === NEW).length;
}

function expectFinished(repository, job, commits: number) {
  const { git, read, root } = repository;
  expect(countNew(read)).toBe(NAMES.length);
  expect(git('rev-list', '--count', `${job.base.head}..HEAD`)).toBe(String(commits));
  expect(git('show', `HEAD:${NAMES[0]}`)).toBe(FIXED.trimEnd());
  expect(git('ls-files', '-v', NAMES[0])).toBe(`S ${NAMES[0]}`);
  expect(git('status', '--porcelain').split('\n')).toEqual(NAMES.slice(1).map((name) => ` M ${name}`));
  const inGit = readdirSync(path.join(root, '.git'), { recursive: true });
  expect(inGit.filter((name) => /\.lock$|fixwright-staging/.test(name))).toEqual([]);
  git('fsck', '--no-dangling');
}

/** What shows on disk at each step of Apply's writes. Each is called before the start, and returns a probe. */
function momentsIn(root: string): Record<string, () => () => boolean> {
  const replaced = (name: string) => () => {
    const inode = () => statSync(path.join(root, name), { throwIfNoEntry: false })?.ino;
    const before = inode();
    return () => inode() !== before;
  };
  const inStaging = (name: string) => () => () =>
    readdirSync(path.join(root, '.git')).some(
      (folder) => existsSync(path.join(root, '.git', folder, name)) && folder.startsWith('fixwright-staging'),
    );
  const either = (lock: string, file: string) => () => {
    const isReplaced = replaced(file)();
    return () => existsSync(path.join(root, lock)) || isReplaced();
  };
  return {
    'staging the files': inStaging(`files/${NAMES[1]}`),
    'the first file': replaced(NAMES[0]),
    'a later file': replaced(NAMES[15]),
    'the index': either('.git/index.lock', '.git/index'),
    'the branch': either('.git/refs/heads/main.lock', '.git/refs/heads/main'),
  };
}

test('a kill at each step of Apply leaves every file whole, and delivering again finishes', async () => {
  let [kills, partly, locked] = [0, 0, 0];
  for (const [way, commits] of [
    ['--squash', 1],
    ['--merge', 2],
  ] as const) {
    for (const moment of Object.keys(momentsIn(''))) {
      const { repository, job, options } = await prepare();
      const isThere = momentsIn(repository.root)[moment]();
      const child = spawnCli(['deliver', job.id, way], { ...options, detached: true });
      let ended = false;
      void child.then(() => (ended = true));
      while (!ended && !isThere()) await nextTurn();
      // With its children, as a power cut would.
      if (!ended) process.kill(-child.pid, 'SIGKILL');
      const { signal, stderr } = await child;
      expect(signal, `${moment}: ${stderr}`).toBe('SIGKILL');
      kills++;
      if (countNew(repository.read) % NAMES.length > 0) partly++;
      const locks = ['index', 'HEAD', 'refs/heads/main'].map(
        (name) => `${repository.root}/.git/${name}.lock`,
      );
      if (locks.some(existsSync)) locked++;

      const again = await runCli(['deliver', job.id, way], options);
      expect(again.exitCode, `${moment}: ${again.stderr}`).toBe(0);
      expectFinished(repository, job, commits);
    }
  }
  figure(`${kills} kills during Apply: ${partly} left some files new, ${locked} left a lock; all finished`);
});

// The checkout is copied to a small disk of its own, mounted in its place, and copied out after each delivery.
// With GIT_APART, `.git` stays on the large disk, as that of a linked worktree may.
const FILL_AND_FREE = `
  cp -a "$SEED/." . && git update-index -q --refresh
  head -c 99999999 /dev/zero > filler 2>/dev/null
  truncate -s "-$FREE" filler
  "$@" --json 2>/dev/null; printf '\\0'
  rm filler; cp -a data "$OUT/full"
  "$@" --json 2>/dev/null
  cp -a . "$OUT/freed"`;

test('a disk that fills during Apply leaves every file whole, and the message is true', async (context) => {
  const bwrap = findTool('bwrap', 'bubblewrap') ?? context.skip();
  const rooms = [0, 150, 300, 500, 700, 2000].map((kilobytes) => ({ kilobytes, isGitApart: false }));
  rooms.push({ kilobytes: 8, isGitApart: true }, { kilobytes: 64, isGitApart: true });
  let stopped = 0;
  for (const { kilobytes, isGitApart } of rooms) {
    const { repository, job, options } = await prepare();
    const { root } = repository;
    const [seed, out] = [scratchFolder(), scratchFolder()];
    writeFileSync(path.join(root, '.git/info/exclude'), 'filler\n');
    await execa('cp', ['-a', `${root}/.`, seed]);
    if (isGitApart) rmSync(path.join(seed, '.git'), { recursive: true });
    const disk = ['--die-with-parent', '--dev-bind', '/', '/', '--size', '8000000', '--tmpfs', root];
    if (isGitApart) disk.push('--bind', path.join(root, '.git'), path.join(root, '.git'));
    const cli = [process.execPath, path.resolve('dist/cli.js'), 'deliver', job.id, '--squash'];
    const env = { ...options.env, SEED: seed, OUT: out, FREE: `${kilobytes}K` };
    const { stdout } = await execa(
      bwrap,
      [...disk, '--chdir', root, 'sh', '-c', FILL_AND_FREE, 'sh', ...cli],
      { env },
    );

    const [full, freed] = stdout.split('\0').map((text) => JSON.parse(text));
    const written = countNew((name) => readFileSync(path.join(out, 'full', path.basename(name)), 'utf8'));
    if (full.error) {
      stopped++;
      expect(full.error, `${kilobytes} KB free`).toMatch(/disk is full|No space left/i);
      expect(/in these files already/.test(full.error), full.error).toBe(written > 0);
      expect(freed).toMatchObject({ branch: 'main' });
    }
    rmSync(root, { recursive: true });
    await execa('cp', ['-a', path.join(out, 'freed'), root]);
    expectFinished(repository, job, 1);
  }
  expect(stopped).toBeGreaterThan(0);
  figure(`A full disk stopped ${stopped} of ${rooms.length} Applies; all finished once there was room`);
});
