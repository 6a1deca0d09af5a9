import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkProject } from '../../src/app/setup/check-project';
import { openTestProject, SHOP } from '../support/project';
import { scratchFolder } from '../support/repository';

test('a repository’s settings name no address, and their commands run only as the user has seen them', async () => {
  const marker = path.join(scratchFolder(), 'ran');
  const files = {
    ...SHOP,
    'mark.cjs': `require('fs').writeFileSync(${JSON.stringify(marker)}, '');`,
    '.fixwright.json': '{ "test": "node mark.cjs" }',
  };
  const { project, repository, start, queue, act } = await openTestProject({ files });
  const asked = () => start(undefined, { chain: 'quick' });
  await checkProject(project);
  const first = await asked();
  expect([first.job.work.requestedCommands, existsSync(marker)]).toEqual([['node mark.cjs'], false]);
  await act(first, { type: 'allowCommands', allow: 'always' });
  expect(existsSync(marker)).toBe(true);

  repository.write({ '.fixwright.json': '{ "test": "node mark.cjs", "setUp": "node mark.cjs again" }' });
  expect((await asked()).job.work.requestedCommands).toEqual(['node mark.cjs again']);

  repository.write({ '.fixwright.json': '{ "servers": [{ "name": "ollama", "url": "http://a.invalid" }] }' });
  await expect(queue()).rejects.toThrow('.fixwright.json is not valid');
});

test('a plan that runs commands shows the program that the repository puts before them', async () => {
  const { start } = await openTestProject({
    files: { ...SHOP, '.fixwright.json': '{ "sandbox": "node wrap.cjs", "copy": [".env"] }' },
    answers: { plan: { commands: [{ purpose: 'generate', command: 'node --version' }] } },
  });
  const risks = (await start()).job.work.plan.risks.map(({ text }) => text);
  expect(risks.join('\n')).toMatch(/run through "node wrap.cjs"[^]*a copy of .env/);
});
