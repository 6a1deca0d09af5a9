import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withKeys } from '../../src/checks/save-config';
import { nodeProject, nodeTest } from '../checks/support';
import { runCli } from '../support/cli';
import { makeRepository, writeFiles } from '../support/repository';

async function doctor(root: string, ...flags: string[]) {
  const { json, stderr } = await runCli(['doctor', '--repo', root, '--embedder', 'none', ...flags]);
  const rows = json.filter(({ topic }) => topic === 'tests').slice(1);
  return { stderr, rows: rows.map(({ status, message }) => `${status} ${message}`) };
}

const reading = (file: string) =>
  nodeTest(
    "test('reads', () => assert.ok(text));",
    `import fs from 'node:fs';\nconst text = fs.readFileSync('${file}');`,
  );

test.concurrent(
  'doctor --run needs permission, finds what the tests lack, and saves only when told',
  { tags: 'slow' },
  async () => {
    const mine = '{\n  // Mine\n  "timeLimitSeconds": 200\n}\n';
    const repository = makeRepository({
      ...nodeProject(),
      '.gitignore': 'rates.bin\n',
      '.fixwright.json': mine,
      'a.test.js': reading('rates.bin'),
    });
    const { root } = repository;
    writeFiles(root, { 'rates.bin': '1' });
    const refused = await doctor(root, '--run');
    expect(refused.rows).toEqual([expect.stringMatching(/needs permission.*doctor --run --yes/)]);
    expect(refused.stderr).toContain('node --test');

    const tried = await doctor(root, '--run', '--yes');
    expect(tried.rows).toEqual([
      'warning 1 test passed in a worktree: a.test.js. They load only with {"copy":["rates.bin"]} in .fixwright.json.',
      expect.stringMatching(/^ok To save .* --save/),
    ]);
    expect(repository.git('status', '--porcelain')).toBe('');

    await doctor(root, '--save', '--yes');
    expect(repository.read('.fixwright.json')).toMatch(
      /^\{\n {2}"copy": \["rates.bin"\],\n( {2}"test": "node --test",\n)? {2}\/\/ Mine\n {2}"timeLimitSeconds": 200\n\}\n$/,
    );
  },
  240_000,
);

test.concurrent(
  'doctor --run names a secret that the tests lack, and neither copies it nor saves anything',
  async () => {
    const { root } = makeRepository({
      ...nodeProject(),
      '.gitignore': '.env\n',
      'a.test.js': reading('.env'),
    });
    writeFiles(root, { '.env': 'A=1' });
    expect((await doctor(root, '--save', '--yes')).rows).toEqual([
      'problem No test passed in a worktree.',
      expect.stringMatching(/^problem a\.test\.js: .*cannot be loaded.*The worktree is missing your \.env/s),
      'ok There is nothing to save in .fixwright.json.',
    ]);
    expect(existsSync(path.join(root, '.fixwright.json'))).toBe(false);
  },
  240_000,
);

test.for([
  ['', '{\n  "test": "a"\n}\n'],
  ['// Soon', '// Soon\n{\n  "test": "a"\n}\n'],
  ['{}', '{\n  "test": "a"\n}'],
  ['{ "test": "mine" }', '{ "test": "mine" }'],
  [
    '\uFEFF/* { */{\r\n\t"lint": [], // Off\r\n}',
    '\uFEFF/* { */{\r\n\t"test": "a",\r\n\t"lint": [], // Off\r\n}',
  ],
])('a key is added to %j with nothing else changed', ([text, expected]) => {
  expect(withKeys(text, { test: 'a' })).toBe(expected);
});
