import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../platform/find-program';
import { namesIn } from './folders';
import { readInside } from './library';

const MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'requirements.txt',
  'Pipfile',
  'environment.yml',
];
const PRINT_FOLDERS = "import site; print(site.getusersitepackages(), *site.getsitepackages(), sep='\\n')";
const PYTHON_MILLISECONDS = 5000;

async function foldersOfEnvironment(environment: string): Promise<string[]> {
  const versions = (await namesIn(path.join(environment, 'lib'))).filter((name) =>
    /^(python|pypy)\d/.test(name),
  );
  return [...versions.map((version) => ['lib', version]), ['Lib']].map((parts) =>
    path.join(environment, ...parts, 'site-packages'),
  );
}

/** Only it knows where its packages are. It runs outside the repository, and never if the repository contains it. */
async function foldersOfMachine(root: string): Promise<string[]> {
  const program = (await findProgram('python3')) ?? (await findProgram('python'));
  if (
    !program ||
    path
      .resolve(program)
      .toLowerCase()
      .startsWith(root.toLowerCase() + path.sep)
  )
    return [];
  const pinned = /^\w[\w.-]*(?=\s*$)/.exec(await readInside(root, '.python-version'))?.[0];
  const { stdout, failed } = await execa(program, ['-I', '-X', 'utf8', '-c', PRINT_FOLDERS], {
    cwd: os.homedir(),
    env: { PYENV_VERSION: process.env.PYENV_VERSION ?? pinned },
    stdin: 'ignore',
    timeout: PYTHON_MILLISECONDS,
    reject: false,
  });
  return failed ? [] : stdout.split(/\r?\n/);
}

/** Where a project's packages are: in its own virtual environment, else with the Python on PATH. */
export async function packageFolders(folders: string[]): Promise<string[]> {
  const own = folders
    .flatMap((folder) => ['.venv', 'venv', 'env'].map((name) => path.join(folder, name)))
    .find((folder) => existsSync(path.join(folder, 'pyvenv.cfg')));
  if (own) return foldersOfEnvironment(own);
  const isPython = folders.some((folder) => MANIFESTS.some((name) => existsSync(path.join(folder, name))));
  const root = folders.at(-1);
  return isPython && root ? foldersOfMachine(root) : [];
}
