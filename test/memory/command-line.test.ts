import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';

function commandLine(files = {}) {
  const home = path.join(scratchFolder(), 'home');
  writeFiles(home, files);
  const options = { cwd: makeRepository({ 'a.txt': 'a' }).root, env: { FIXWRIGHT_HOME: home } };
  return {
    memory: (...args: string[]) => runCli(['memory', ...args], options),
    config: () => readFileSync(path.join(home, 'config.json'), 'utf8'),
  };
}

test('memory is off until it is used, and the choice lasts', async () => {
  const { memory } = commandLine();
  expect(await memory('write', 'Early')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('memory use local'),
  });
  expect((await memory('use', 'local')).exitCode).toBe(0);
  const { json } = await memory('write', 'Prices are in cents');
  expect((await memory('search', 'price')).json).toEqual([
    { id: json.id, kind: 'note', text: 'Prices are in cents' },
  ]);
  await memory('use', 'off');
  expect((await memory('search', 'price')).exitCode).toBe(2);
});

test('the built command line reaches an MCP server, and keeps the user’s comments', async () => {
  const args = [path.resolve('node_modules/@modelcontextprotocol/server-memory/dist/index.js')];
  const server = JSON.stringify({ command: process.execPath, args });
  const { memory, config } = commandLine({
    'config.json': `\ufeff{\r\n  // Mine\r\n  "candidates": 2,\r\n  "memory": { "server": ${server} },\r\n}\r\n`,
  });
  await memory('use', 'mcp');
  expect(config()).toContain('// Mine\r\n  "candidates": 2');
  expect((await memory('write', 'Use', 'tabs', '--kind', 'preference')).json).toMatchObject({
    kind: 'preference',
    text: 'Use tabs',
  });
});
