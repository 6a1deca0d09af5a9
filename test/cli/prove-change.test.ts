import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { nodeProject, nodeTest } from '../checks/support';
import { runCli, spawnCli } from '../support/cli';
import { makeRepository, scratchFolder } from '../support/repository';

const FIXED = { 'src/add.js': 'export const add = (a, b) => a + b;\n' };
const SHOWS = { 'test/sum.test.js': nodeTest("test('sums', () => assert.equal(add(1, 2), 3));") };
const old = (second, expected) => ({
  'test/add.test.js': nodeTest(`test('old', () => assert.equal(add(1, ${second}), ${expected}));`),
});
const SHOP = { ...nodeProject(), 'src/add.js': 'export const add = (a, b) => a - b;\n', ...old(0, 1) };

const prove = ({ root }, ...words) => runCli(['prove', '--repo', root, ...words]);
const everyFile = (root) =>
  readdirSync(root, { recursive: true }).map((name) => [name, statSync(path.join(root, name)).size]);

test('proves uncommitted work once its commands are allowed, and writes nothing to the checkout', async () => {
  const repository = makeRepository(SHOP);
  repository.write({ ...FIXED, ...SHOWS });
  const before = everyFile(repository.root);
  expect(await prove(repository, '--base', 'HEAD')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('node --test'),
    json: { proof: { result: 'unverified', runs: [] } },
  });
  const { exitCode, json } = await prove(repository, '--base', 'HEAD', '--yes');
  expect(everyFile(repository.root)).toEqual(before);
  expect([exitCode, json.proof.result]).toEqual([0, 'proven']);
  expect(json.proof.tree).toBe(repository.git('rev-parse', `${repository.commit()}^{tree}`));
});

test('judges a branch from where it left the base, and fails tests that come without their fix', async () => {
  const repository = makeRepository(SHOP);
  repository.git('checkout', '-q', '-b', 'topic');
  repository.write(SHOWS);
  const onlyTests = repository.commit();
  repository.write(FIXED);
  repository.commit();
  repository.git('checkout', '-q', 'main');
  repository.write({ 'test/later.test.js': nodeTest("test('later', () => {});") });
  repository.commit();

  const { stdout } = await spawnCli(['prove', '--base', 'main', '--head', 'topic', '--yes'], {
    cwd: repository.root,
  });
  expect(stdout).toBe(
    'Proven. 1 test fails on the base and passes with the change; 2 of 2 test files ran.\n',
  );
  expect(await prove(repository, '--base', 'main', '--head', onlyTests, '--yes')).toMatchObject({
    exitCode: 1,
    json: { proof: { result: 'failed' } },
  });
});

test('an outdated test is shown, and only its own flag accepts it', { tags: 'slow' }, async () => {
  const repository = makeRepository({ ...SHOP, ...old(1, 0) });
  repository.write({ ...FIXED, ...old(1, 2) });
  const unattended = await prove(repository, '--base', 'HEAD', '--yes');
  expect(unattended.json.proof.result).toBe('unverified');
  expect(unattended.stderr).toMatch(/add\(1, 1\), 0[^]*add\(1, 1\), 2/);
  const accepted = await prove(repository, '--base', 'HEAD', '--yes', '--accept-test-changes');
  expect(accepted.json.proof.result).toBe('proven');
});

test('bad input names its cause', async () => {
  const repository = makeRepository(SHOP);
  repository.write(FIXED);
  repository.commit();
  const shallow = { root: scratchFolder() };
  repository.git('clone', '-q', '--depth=1', pathToFileURL(repository.root).href, shallow.root);
  for (const [where, words, error] of [
    [repository, ['--base', 'nowhere'], '"nowhere" is not a revision'],
    [repository, ['--base', 'HEAD'], 'There is no change to prove'],
    [shallow, ['--base', 'HEAD~1'], 'git fetch --unshallow'],
    [repository, [], 'Name either a job'],
  ])
    expect(await prove(where, ...words)).toMatchObject({
      exitCode: 2,
      json: { error: expect.stringContaining(error) },
    });
});
