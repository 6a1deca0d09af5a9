/** @module-tag slow */
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nodeProject, nodeTest } from '../checks/support';
import { checkoutState } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';

const SHOP = {
  ...nodeProject(),
  'src/add.js': 'export function add(a, b) {\n  return a - b;\n}\n',
  'src/bill.js':
    "import { add } from './add.js';\nexport function bill(net, tax) {\n  return add(net, tax);\n}\n",
  'test/add.test.js': nodeTest("test('old', () => assert.equal(add(1, 0), 1));"),
};

const SUMS = "test('sums', () => assert.equal(add(1, 2), 3));";

/** Uncommitted work whose test, if it ever runs, writes its process's number to `marker`. */
function changedShop(andThen = '') {
  const repository = makeRepository(SHOP);
  const marker = path.join(scratchFolder('marker-'), 'ran');
  const mark = `(await import('node:fs')).writeFileSync(${JSON.stringify(marker)}, String(process.pid));`;
  repository.write({
    'src/add.js': SHOP['src/add.js'].replace('a - b', 'a + b'),
    'test/sum.test.js': nodeTest(`${mark}${andThen}\n${SUMS}`),
  });
  return { repository, marker };
}

async function connect({ root }, { flags = [], answer = undefined, mode = undefined } = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: answer ? { elicitation: {} } : {}, ...(mode && { versionNegotiation: { mode } }) },
  );
  if (answer) client.setRequestHandler('elicitation/create', ({ params }) => answer(params.message));
  const args = [path.resolve('dist/cli.js'), 'mcp', '--repo', root, ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: process.env }));
  onTestFinished(() => client.close());
  const call = async (name: string, input = {}, options = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    return `${isError ? 'Error: ' : ''}${content[0].text}`;
  };
  return { client, call };
}

test('locate and impact answer at once, and prove runs nothing that the user has not allowed', async () => {
  const { repository, marker } = changedShop();
  const { client, call } = await connect(repository);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['locate', 'impact', 'prove']);
  expect(await call('locate', { issue: 'The bill has the wrong tax' })).toMatch(/^1\. src\/bill\.js, lines/);

  const ofAdd =
    /^add in src\/add\.js\n.*bill \(src\/bill\.js:\d\).*\n.*src\/bill\.js.*\n.*test\/add\.test\.js/;
  for (const input of [{}, { symbol: 'add()' }, { diff: repository.git('diff') + '\n' }])
    expect(await call('impact', input)).toMatch(ofAdd);
  expect(await call('impact', { symbol: 'subtract' })).toMatch(/^Error: .*No definition named "subtract"/);
  expect(await call('impact', { path: '../other.js' })).toMatch(/^Error: .*not a path inside/);
  expect(await call('impact', { path: 'src/nowhere.js' })).toMatch(/^Error: .*src\/nowhere\.js/);
  expect(await call('prove', { base: 'nowhere' })).toMatch(/^Error: .*nowhere/);

  expect(await call('prove')).toMatch(/^Not verified\. Nothing was run[^]*node --test[^]*--yes/);
  expect(existsSync(marker)).toBe(false);
});

test.for(['legacy', 'auto'])('a client that can ask the user does so (%s protocol)', async (mode) => {
  const { repository, marker } = changedShop();
  const before = checkoutState(repository);
  const answer = vi
    .fn()
    .mockReturnValueOnce({ action: 'decline' })
    .mockReturnValueOnce({ action: 'accept', content: { allow: 'always' } });
  const { call } = await connect(repository, { answer, mode });
  expect(await call('prove')).toMatch(/^Not verified\. Nothing was run/);
  expect(answer.mock.calls).toEqual([[expect.stringContaining('node --test')]]);
  expect(existsSync(marker)).toBe(false);

  const progress = [];
  const text = await call('prove', {}, { onprogress: ({ message }) => progress.push(message) });
  expect(text).toMatch(/^Proven\.[^]*Strong\./);
  expect(progress).toContainEqual(expect.stringContaining('a mutant of src/add.js:2'));
  expect(await call('prove', { strength: false })).toMatch(/^Proven\./);
  expect(answer).toHaveBeenCalledTimes(2);
  expect(checkoutState(repository)).toEqual(before);
});

test('cancelling a proof ends its tests, and the server continues', async () => {
  const { repository, marker } = changedShop('setInterval(() => {}, 1000);');
  const { call } = await connect(repository, { flags: ['--yes'] });
  const stop = new AbortController();
  const proving = call('prove', {}, { signal: stop.signal });
  const pid = await vi.waitUntil(() => existsSync(marker) && Number(readFileSync(marker, 'utf8')), 30_000);
  stop.abort();
  await expect(proving).rejects.toThrow();
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 10_000);
  repository.write({ 'test/sum.test.js': nodeTest(SUMS) });
  expect(await call('prove', { strength: false })).toMatch(/^Proven\./);
});
