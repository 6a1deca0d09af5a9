import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { upFrom } from '../tree';

const PROGRAMS = process.platform === 'win32' ? 'Scripts' : 'bin';

export const pythonName = () =>
  ['python', 'python3', 'py'].find((name) => which.sync(name, { nothrow: true })) ?? 'python';

/** The folder of programs of the virtual environment nearest to `folder`, in the first of `roots` that has one. */
export function venvPrograms(roots: string[], folder: string): string | undefined {
  const venv = roots
    .flatMap((root) =>
      upFrom(folder).flatMap((above) => ['.venv', 'venv'].map((name) => path.join(root, above, name))),
    )
    .find((one) => existsSync(path.join(one, 'pyvenv.cfg')));
  return venv && path.join(venv, PROGRAMS);
}
