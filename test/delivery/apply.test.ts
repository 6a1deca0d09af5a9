import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { actOnJob } from '../../src/app/jobs/act';
import { viewJob } from '../../src/app/jobs/view';
import { addGitHubRemote } from '../support/github/remote';
import { checkoutState, SHOP } from '../support/project';
import { scratchFolder } from '../support/repository';
import { addScript, FIXED_CART, openShop, TWICE_CHANGED_CART } from './support';

const CART = 'src/cart.js';
const NOT_VERIFIED = 'The change is not verified. No tests were run.';

test('a squash commit holds the chosen hunks and none of the user’s own work, which stays as it was', async () => {
  const { repository, project, offered, act, preview, deliver } = await openShop();
  addGitHubRemote(repository);
  repository.write({ [CART]: `// mine\n${SHOP[CART]}`, 'notes.txt': 'mine' });
  const head = repository.git('rev-parse', 'HEAD');
  const view = await offered({ [CART]: `// mine\n${TWICE_CHANGED_CART}` });
  await act(view, { type: 'decide', decisions: { [view.changes[0].hunks[1].id]: 'rejected' } });

  const before = checkoutState(repository);
  expect(await preview(view, 'squash')).toMatchObject({
    target: 'main',
    paths: [CART],
    obstacles: [],
    cautions: [
      expect.stringContaining('uncommitted work in notes.txt, src/cart.js is not included'),
      NOT_VERIFIED,
    ],
    doubt: 'unverified',
    stale: false,
  });
  expect(checkoutState(repository)).toEqual(before);

  const { job, actions } = await deliver(view, 'squash');
  expect(repository.git('log', '-1', '--format=%P %an %cn%n%B')).toBe(
    `${head} Test Test\nCount quantities in the total\n\nThe total ignores quantities\n\n` +
      'Multiply each price by its quantity.\n\nFixes #7',
  );
  expect(repository.git('show', `HEAD:${CART}`)).toBe(FIXED_CART.trimEnd());
  expect(repository.read(CART)).toBe(`// mine\n${FIXED_CART}`);
  expect(repository.git('status', '--porcelain')).toBe(` M ${CART}\n?? notes.txt`);
  expect(existsSync(project.worktreeOf(job).folder)).toBe(false);
  expect(repository.git('branch')).toBe('* main');
  expect([job.status, actions, project.store.issues.get(job.issueId).status]).toEqual([
    'done',
    ['discard'],
    'closed',
  ]);
  expect(job.delivery).toEqual({ applied: { commit: repository.git('rev-parse', 'HEAD'), branch: 'main' } });
});

test('hunks already in the checkout are recognised, staged or edited, and the rest are written', async () => {
  const { repository, offered, act, preview, deliver } = await openShop();
  repository.git('config', 'core.autocrlf', 'true');
  const view = await offered({ [CART]: TWICE_CHANGED_CART });
  const whole = view.changes[0].after;
  repository.write({ [CART]: whole });
  expect(await preview(view, 'squash')).toMatchObject({ written: [CART], obstacles: [] });

  repository.write({ [CART]: FIXED_CART });
  repository.git('add', CART);
  await act(view, { type: 'decide', decisions: { [view.changes[0].hunks[0].id]: 'accepted' } });
  const edited = (text) => text.replace('item.quantity', '(item.quantity ?? 1)').replaceAll('\n', '\r\n');
  repository.write({ [CART]: edited(FIXED_CART) });
  expect((await preview(view, 'squash')).cautions).toEqual([
    expect.stringContaining('Your own edits'),
    NOT_VERIFIED,
  ]);
  await deliver(view, 'squash');
  expect(repository.git('show', `HEAD:${CART}`)).toBe(whole.trimEnd());
  expect(repository.read(CART)).toBe(edited(whole));
  expect(repository.git('status', '--porcelain')).toBe(` M ${CART}`);
});

test('a merge commit is signed by the user, after their hooks, on a branch that has moved', async () => {
  const { repository, offered, deliver } = await openShop({ files: { ...SHOP, '.gitignore': '.hooks\n' } });
  const view = await offered();
  repository.write({ 'src/link.js': '// newer\n' });
  const head = repository.commit();
  const key = path.join(scratchFolder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const settings = {
    'gpg.format': 'ssh',
    'user.signingKey': key,
    'commit.gpgSign': 'true',
    'core.hooksPath': '.hooks',
  };
  for (const setting of Object.entries(settings)) repository.git('config', ...setting);
  addScript(repository, '.hooks/commit-msg', 'printf "\\nHooked: token=$GITHUB_TOKEN\\n" >> "$1"');
  vi.stubEnv('GITHUB_TOKEN', 'for-the-forge-alone');

  await deliver(view, 'merge', { title: '#1 priority', body: '' }).finally(() => vi.unstubAllEnvs());
  expect(repository.git('rev-parse', 'HEAD^1', 'HEAD^2^')).toBe(`${head}\n${head}`);
  for (const commit of ['HEAD', 'HEAD^2'])
    expect(repository.git('cat-file', 'commit', commit)).toMatch(
      /SSH SIGNATURE[^]*#1 priority[^]*Hooked: token=$/,
    );
  expect([repository.read(CART), repository.git('status', '--porcelain')]).toEqual([FIXED_CART, '']);
});

test('staged work, overlapping edits, conflicts and an unfinished merge refuse it, and touch nothing', async () => {
  const { repository, project, offered, deliver } = await openShop();
  const view = await offered();
  const refused = async (reason: RegExp) => {
    const before = checkoutState(repository);
    await expect(deliver(view, 'squash')).rejects.toThrow(reason);
    expect(checkoutState(repository)).toEqual(before);
  };
  repository.write({ '.git/index.lock': '' });
  await refused(/Another git process holds .*index.lock/);
  rmSync(path.join(repository.root, '.git/index.lock'));
  repository.write({ 'src/link.js': '// staged\n' });
  repository.git('add', '-A');
  await refused(/staged changes in src\/link.js/);
  repository.commit();
  repository.write({ [CART]: SHOP[CART].replace('item.price', 'item.cost') });
  await refused(/overlaps your uncommitted work in src\/cart.js/);
  repository.write({ '.git/MERGE_HEAD': repository.commit() });
  await refused(/Finish or abort your merge/);
  rmSync(path.join(repository.root, '.git/MERGE_HEAD'));
  await refused(/conflicts with main in src\/cart.js/);
  expect((await viewJob(project, view.job.id)).job.status).toBe('ready');
});

test('it says when the fix depends on uncommitted work, by its lines or by a name', async () => {
  const { repository, offered, preview } = await openShop();
  repository.write({
    [CART]: SHOP[CART].replace('return total;', 'return total; // mine'),
    'src/units.js': 'globalThis.countUnits = (items) => cartTotal(items);\n',
  });
  const changing = (from, to) => offered({ [CART]: repository.read(CART).replace(from, to) });
  expect((await preview(await changing('total; //', 'total * 2; //'), 'squash')).obstacles).toEqual([
    expect.stringContaining('builds on your uncommitted work in src/cart.js'),
  ]);
  expect((await preview(await changing('items.length', 'countUnits(items)'), 'squash')).cautions[0]).toBe(
    'The fix depends on your uncommitted work, which defines countUnits.',
  );
});

test('a file that git ignores is never overwritten', async () => {
  const { repository, offered, deliver } = await openShop();
  const view = await offered({ 'src/tax.js': 'export const tax = 0.2;\n' });
  repository.write({ '.git/info/exclude': 'tax.js\n', 'src/tax.js': 'mine' });
  await expect(deliver(view, 'squash')).rejects.toThrow(/overlaps your uncommitted work in src\/tax.js/);
  rmSync(path.join(repository.root, 'src/tax.js'));
  await deliver(view, 'squash');
  expect(repository.read('src/tax.js')).toBe('export const tax = 0.2;\n');
});

test('while a hook runs the job can only be cancelled, and cancelling commits nothing', async () => {
  const { repository, project, offered, deliver } = await openShop();
  const view = await offered();
  const [started, release] = ['started', 'release'].map((name) => path.join(repository.root, '.git', name));
  addScript(
    repository,
    '.git/hooks/pre-commit',
    `touch "${started}"; until [ -e "${release}" ]; do sleep 0.05; done`,
  );
  const before = checkoutState(repository);
  const delivering = deliver(view, 'squash').catch((error) => error);
  await vi.waitUntil(() => existsSync(started), { timeout: 20_000 });
  expect((await viewJob(project, view.job.id)).actions).toEqual(['cancel']);
  await actOnJob(project, view.job.id, { type: 'cancel' });
  repository.write({ '.git/release': '' });
  expect((await delivering).message).toMatch(/was stopped/);
  expect(checkoutState(repository)).toEqual(before);
});

test('a hook finds the checkout’s installed tools, and files are committed under their true names', async () => {
  const files = { ...SHOP, '.gitignore': 'node_modules/\n.venv/\n', 'web/package.json': '{}' };
  const { repository, offered, deliver } = await openShop({ files });
  const tools = ['.venv/bin/lint', 'web/node_modules/.bin/lint'];
  for (const tool of tools) addScript(repository, tool, 'git add --all');
  addScript(repository, '.git/hooks/pre-commit', tools.join(' && '));
  const changed = { "it's.ts": 'a\n', 'src/größe 计算.py': 'b\n' };
  await deliver(await offered(changed), 'squash');
  const committed = repository.git('show', '-z', '--format=', '--name-only').split('\0').slice(0, -1);
  expect(Object.fromEntries(committed.map((name) => [name, repository.read(name)]))).toEqual(changed);
  for (const tool of tools) expect(repository.read(tool)).toContain('git add');
  expect(repository.git('status', '--porcelain')).toBe('');
});
