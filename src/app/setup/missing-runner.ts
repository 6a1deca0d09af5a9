import { existsSync } from 'node:fs';
import path from 'node:path';
import { wordsOf } from '../../checks/detect/command-line';
import { upFrom } from '../../checks/tree';
import { packagesIn, pythonEnvironment } from '../../checks/worktree/python';
import { textOf } from '../../checks/worktree/python-managers';
import type { Suite } from '../../domain/proof/checks';
import { findProgram } from '../../platform/find-program';
import { packageFolders } from '../../research/libraries/python-environment';

const SHELL_WORD = /^(exec|exit|echo|source|\.)$/;

async function lacksPytest(folders: string[], venv: string | undefined): Promise<boolean> {
  const settings = venv ? textOf(path.join(venv, 'pyvenv.cfg')) : '';
  if (/system-site-packages *= *true/i.test(settings)) return false;
  const places = venv ? packagesIn(venv) : await packageFolders(folders);
  return (
    (venv !== undefined || places.length > 0) &&
    !places.some((place) => existsSync(path.join(place, 'pytest')))
  );
}

/** Says what a suite needs that the checkout lacks. It runs nothing of the project's. */
export async function missingRunner(root: string, suite: Suite): Promise<string | undefined> {
  const { folder, words, command, runner } = suite;
  const program = words[0] ?? wordsOf(command)?.find((word) => !/^\w+=/.test(word));
  if (!program || SHELL_WORD.test(program)) return undefined;
  const folders = upFrom(folder).map((above) => path.join(root, above));
  const { folder: venv, programs = [] } = pythonEnvironment(root, folder) ?? {};
  const places = [
    ...folders.map((one) => path.join(one, 'node_modules', '.bin')),
    ...programs,
    process.env.PATH,
  ];
  const name = /[/\\]/.test(program) ? path.resolve(root, folder, program) : program;
  if (!(await findProgram(name, places.filter(Boolean).join(path.delimiter))))
    return `${program} was not found`;
  if (runner !== 'pytest' || !/^python[\d.]*$/.test(program) || !(await lacksPytest(folders, venv)))
    return undefined;
  return `pytest is not installed ${venv ? `in ${venv.startsWith(root + path.sep) ? path.relative(root, venv) : venv}` : `for ${program}`}`;
}
