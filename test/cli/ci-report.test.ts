import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { annotationsOf } from '../../src/cli/ci-report';
import { nodeProject, nodeTest } from '../checks/support';
import { makeRepository, scratchFolder } from '../support/repository';
import { findTool } from '../support/tools';

const [, workflow] = /```yaml\n([^]*?)```/.exec(readFileSync('docs/prove-anywhere.md', 'utf8'));
const actionlint = findTool('actionlint');

test.skipIf(!actionlint)('the documented workflow passes actionlint', async () => {
  const checked = await execa(actionlint, ['-'], { input: workflow, reject: false });
  expect(checked).toMatchObject({ stdout: '', exitCode: 0 });
});

test('the workflow’s command writes a summary and marks each gap', async () => {
  const repository = makeRepository({ ...nodeProject(), 'src/add.js': 'export const add = (a) => a;\n' });
  repository.write({
    'src/add.js': 'export const add = (a) => {\n  if (a > 9) return 0;\n  return a;\n};\n',
    'test/add.test.js': nodeTest("test('wraps', () => assert.deepEqual([add(20), add(2)], [0, 2]));"),
  });
  repository.commit();
  const summary = path.join(scratchFolder('runner-'), 'summary.md');
  const [, command] = /run: fixwright (prove .*)/.exec(workflow);
  const words = command.split(' ').map((word) => (word === '"$GITHUB_STEP_SUMMARY"' ? summary : word));
  const { stderr } = await execa('node', [path.resolve('dist/cli.js'), ...words], { cwd: repository.root });
  expect(stderr.match(/^::.*/gm)).toEqual([
    expect.stringMatching(/^::notice title=Fixwright::Proven\./),
    '::warning title=Gap in the tests,file=src/add.js,line=2::No test fails if `>` becomes `>=`.',
  ]);
  expect(readFileSync(summary, 'utf8')).toMatch(/^## Fixwright[^]*Proven[^]*Weak[^]*src\/add\.js:2/);
});

test('a name or a message cannot start a workflow command of its own', () => {
  const gaps = [{ path: 'a,b::c.js', line: 1, reason: '100%\n::error::no' }];
  const proof = { result: 'proven', reason: '', tests: [], strength: { gaps } };
  expect(annotationsOf(proof).at(-1)).toBe(
    '::warning title=Gap in the tests,file=a%2Cb%3A%3Ac.js,line=1::100%25%0A::error::no',
  );
});
