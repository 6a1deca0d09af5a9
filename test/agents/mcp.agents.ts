import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { nodeProject, nodeTest } from '../checks/support';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { installed, PROGRAMS } from './programs';
import { startAgentsModel } from './server';

test('gemini calls prove, and its model reads the verdict', async (context) => {
  const bin = installed('gemini', context);
  const repository = makeRepository({ ...nodeProject(), 'src/add.js': 'export const add = (a, b) => a;\n' });
  repository.write({
    'src/add.js': 'export const add = (a, b) => a + b;\n',
    'test/add.test.js': nodeTest("test('sums', () => assert.equal(add(1, 2), 3));"),
  });
  let read = [];
  const url = await startAgentsModel(({ tools, results }) => {
    const prove = tools.find(({ name }) => name.endsWith('prove'));
    if (prove) read = results;
    return prove && results.length === 0 ? { calls: [{ ...prove, input: {} }] } : { text: 'Done.' };
  });
  const home = scratchFolder('user-');
  const [[file, settings]] = Object.entries(PROGRAMS.gemini.files());
  const fixwright = {
    command: process.execPath,
    args: [path.resolve('dist/cli.js'), 'mcp', '--yes'],
    trust: true,
  };
  writeFiles(home, { [file]: JSON.stringify({ ...JSON.parse(settings), mcpServers: { fixwright } }) });
  await execa(bin, ['--prompt', 'Is my change tested?'], {
    cwd: repository.root,
    stdin: 'ignore',
    env: { HOME: home, GEMINI_CLI_TRUST_WORKSPACE: 'true', ...PROGRAMS.gemini.variables(url) },
  });
  expect(read).toEqual([expect.stringMatching(/Proven\. 1 test fails on the base.*Strong\./)]);
});
