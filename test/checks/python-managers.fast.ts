import { createHash } from 'node:crypto';
import path from 'node:path';
import { expect, test } from 'vitest';
import { pythonEnvironment, useChosenInterpreter } from '../../src/checks/worktree/python';
import { scratchFolder, writeFiles } from '../support/repository';

const environment = (folder: string) =>
  Object.fromEntries(
    ['pyvenv.cfg', 'bin/python', 'Scripts/python.exe'].map((name) => [`${folder}/${name}`, '']),
  );

test("Poetry's settings say where its environments are, and which is in use", () => {
  const [root, place] = [scratchFolder(), scratchFolder()];
  const spelled = process.platform === 'win32' ? root.toLowerCase() : root;
  const name = `shop-${createHash('sha256').update(spelled).digest('base64url').slice(0, 8)}`;
  writeFiles(root, { 'pyproject.toml': '', 'poetry.toml': `[virtualenvs]\npath = ${JSON.stringify(place)}` });
  expect(pythonEnvironment(root, '')?.folder ?? '').not.toContain(place);
  writeFiles(place, {
    ...environment(`${name}-py3.10`),
    ...environment(`${name}-py3.12`),
    'envs.toml': `[${name}]\nminor = "3.12"`,
  });
  expect(pythonEnvironment(root, '').folder).toBe(path.join(place, `${name}-py3.12`));
});

test("an environment chosen in the editor comes before the project's, and the system's Python does not", () => {
  const [root, place] = [scratchFolder(), scratchFolder()];
  writeFiles(root, environment('.venv'));
  writeFiles(place, { ...environment('chosen'), 'usr/bin/python3': '' });
  useChosenInterpreter(() => path.join(place, 'chosen/bin/python'));
  expect(pythonEnvironment(root, '').folder).toBe(path.join(place, 'chosen'));
  useChosenInterpreter(() => path.join(place, 'usr/bin/python3'));
  expect(pythonEnvironment(root, '').folder).toBe(path.join(root, '.venv'));
});
