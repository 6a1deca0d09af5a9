import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { findTool } from '../support/tools';

const actionlint = findTool('actionlint');
const [gitHub, gitLab, gitea] = [
  ...readFileSync('docs/unattended.md', 'utf8').matchAll(/```yaml\n([^]*?)```/g),
].map(([, text]) => text);

test.skipIf(!actionlint).for([
  ['GitHub', gitHub, []],
  ['Fixwright’s own CI', readFileSync('.github/workflows/ci.yml', 'utf8'), []],
  // Gitea has no newer ones.
  ['Gitea', gitea, ['-ignore', 'artifact@v3']],
])('the workflow for %s passes actionlint', async ([, input, words]) => {
  expect(await execa(actionlint, [...words, '-'], { input, reject: false })).toMatchObject({
    stdout: '',
    exitCode: 0,
  });
});

test('no recipe gives the job that runs tests the right to write', () => {
  expect(Object.values(parse(gitHub).jobs.fix.permissions)).not.toContain('write');
  const { fix, deliver } = parse(gitLab);
  for (const line of [...fix.script, ...deliver.script]) expect(line).toBeTypeOf('string');
  expect(fix.environment.name).not.toBe(deliver.environment.name);
  expect(JSON.stringify({ ...parse(gitea), jobs: parse(gitea).jobs.fix })).not.toMatch(
    /WRITE_TOKEN|github\.token/,
  );
});
