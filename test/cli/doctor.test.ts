import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { missingRunner } from '../../src/app/setup/missing-runner';
import { suitesOf } from '../../src/checks/detect/command-line';
import { runCli } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { commandLineFor, openTestProject, SHOP } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';

async function doctor(folder: string, settings: object, ...more: string[]) {
  const home = scratchFolder('home-');
  writeFiles(home, { 'config.json': JSON.stringify(settings) });
  const { exitCode, json } = await runCli(['doctor', '--repo', folder, ...more], {
    env: { FIXWRIGHT_HOME: home },
  });
  const about = (topic: string) => json.filter((finding) => finding.topic === topic);
  return { exitCode, about };
}

test('reports on git, each model and its window, the index, the tests and the forge', async () => {
  const server = await startModelServer({
    reply: () => 'OK',
    models: { big: { parameters: 7e9 }, narrow: { window: 4096 } },
  });
  onTestFinished(() => server.close());
  const { root } = makeRepository({ ...SHOP, 'package.json': '{"scripts":{"test":"node --test"}}' });
  const { exitCode, about } = await doctor(root, {
    model: 'ollama:big',
    sandbox: 'off',
    roles: { quick: 'ollama:narrow' },
    servers: [{ name: 'ollama', kind: 'ollama', url: `${server.url}/api` }],
  });

  expect(exitCode).toBe(0);
  expect(about('git')).toMatchObject([{ status: 'ok' }]);
  expect(about('model')).toMatchObject([
    {
      status: 'warning',
      message: expect.stringMatching(/narrow serves quick.*4,096.*"profiles".*config.json.*ollama:big/),
    },
    { status: 'ok', message: expect.stringContaining('8,192') },
  ]);
  expect(server.requests.map(({ model }) => model).sort()).toEqual(['big', 'narrow']);
  expect(about('sandbox')).toMatchObject([
    { status: 'warning', message: expect.stringMatching(/"sandbox" setting is off.*your permission/) },
  ]);
  expect(about('index')).toMatchObject([{ status: 'ok', message: expect.stringContaining('indexed: 5') }]);
  expect(about('tests')).toMatchObject([{ status: 'ok', message: expect.stringContaining('test') }]);
  expect(about('forge')).toMatchObject([
    { status: 'warning', message: expect.stringContaining('git remote add') },
  ]);
});

test('a model that is listed but cannot run is a problem', async () => {
  const server = await startModelServer({ reply: () => ({ status: 400, text: 'needs more system memory' }) });
  onTestFinished(() => server.close());
  const servers = [{ name: 'ollama', kind: 'ollama', url: server.url }];
  const { about } = await doctor(scratchFolder(), { model: 'ollama:stand-in', servers });
  expect(about('model')).toMatchObject([{ status: 'problem', message: expect.stringContaining('memory') }]);
});

test('names the remedy for a server that is down and a folder that is no repository', async () => {
  const { exitCode, about } = await doctor(scratchFolder(), { model: 'ollama:big' });

  expect(exitCode).toBe(1);
  expect(about('model')).toMatchObject([
    { status: 'problem', message: expect.stringContaining('ollama serve') },
  ]);
  expect(about('repository')).toMatchObject([
    { status: 'problem', message: expect.stringContaining('git init') },
  ]);
});

test('a misspelt cap and a misspelt, uncommitted .fixwright.json are named before any model is asked', async () => {
  const opened = await openTestProject();
  const misspelt = await runCli(['jobs'], commandLineFor(opened, { caps: { dollar: 0.1 } }));
  expect(misspelt).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('"dollar"') });

  opened.repository.write({ '.fixwright.json': '{"tests": "node --test"}' });
  await expect(opened.queue()).rejects.toThrow('.fixwright.json');
  expect(opened.repository.git('for-each-ref', 'refs/fixwright')).toBe('');
  const servers = [{ name: 'ollama', kind: 'ollama', url: opened.server.url }];
  const settings = { servers, chain: 'nope', embedder: 'ollama:absent' };
  const { about } = await doctor(opened.repository.root, settings, '--model', 'anthropic:claude');
  expect(['model', 'chain', 'index'].flatMap(about)).toMatchObject([
    { status: 'problem', message: expect.stringContaining('ANTHROPIC_API_KEY') },
    { status: 'problem', message: expect.stringContaining('no chain named "nope"') },
    { status: 'warning', message: expect.stringContaining('ollama pull absent') },
  ]);
  expect(about('tests')).toMatchObject([{ status: 'problem', message: expect.stringContaining('"tests"') }]);
});

test('a runner is looked for among the checkout’s own programs and packages', async () => {
  const root = scratchFolder();
  const programs = ['.venv/bin/python', 'node_modules/.bin/ownrunner'];
  writeFiles(root, { '.venv/pyvenv.cfg': '', ...Object.fromEntries(programs.map((name) => [name, ''])) });
  for (const name of programs) chmodSync(path.join(root, name), 0o755);
  const missing = (line) =>
    missingRunner(root, suitesOf('test', line, { folder: '', scripts: {}, paths: [] })[0]);

  expect(await missing('CI=1 nosuchrunner run')).toBe('nosuchrunner was not found');
  expect(await missing('ownrunner run')).toBeUndefined();
  expect(await missing('python -m pytest')).toBe('pytest is not installed in .venv');
  writeFiles(root, { '.venv/lib/python3.12/site-packages/pytest/__init__.py': '' });
  expect(await missing('python -m pytest')).toBeUndefined();
});
