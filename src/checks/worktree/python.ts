import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { z } from 'zod';
import { parseJson } from '../runners/reader';
import { upFrom } from '../tree';

export const PROGRAMS = process.platform === 'win32' ? 'Scripts' : 'bin';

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

/**
 * Makes a virtual environment that sees the packages of the running one but takes installs itself.
 * Its argument is the new folder.
 */
export const MAKE_OVERLAY = `
import os, site, subprocess, sys, venv
folder = sys.argv[1]
venv.create(folder, with_pip=True, symlinks=os.name != 'nt')
python = os.path.join(folder, 'Scripts' if os.name == 'nt' else 'bin', 'python')
packages = subprocess.check_output([python, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))'], text=True).strip()
with open(os.path.join(packages, 'inherited.pth'), 'w') as file:
    for inherited in site.getsitepackages() + ([site.getusersitepackages()] if site.ENABLE_USER_SITE else []):
        file.write('import site; site.addsitedir(%s)\\n' % ascii(inherited))
`;

/**
 * Finds where editable installs lead into the checkout, and the worktree's folders that must come first instead.
 * Its arguments are the checkout and the worktree. It imports nothing of the project's.
 */
export const FIND_OWN_CODE = `
import sys
sys.path = [entry for entry in sys.path if entry]
import importlib.util, json, os
checkout, worktree = map(os.path.realpath, sys.argv[1:3])

def inside(folder, file):
    return (os.path.normcase(os.path.realpath(file)) + os.sep).startswith(os.path.normcase(os.path.realpath(folder)) + os.sep)

def theirs(file):
    installed = 'site-packages' in file or inside(sys.prefix, file) or inside(sys.base_prefix, file)
    return inside(checkout, file) and not inside(worktree, file) and not installed

mapped = {}
for name, module in list(sys.modules.items()):
    if name.startswith('__editable__'):
        mapped.update(getattr(module, 'MAPPING', {}))
for finder in sys.meta_path:
    mapped.update(getattr(finder, '_redirections', {}))
mapped = {name: file for name, file in mapped.items() if theirs(file)}

entries = [entry for entry in sys.path if theirs(entry)]
for name, file in mapped.items():
    entries.append(os.path.join(file, *['..'] * (name.count('.') + 1 + file.endswith('__init__.py'))))
roots = [os.path.normpath(os.path.join(worktree, os.path.relpath(os.path.realpath(entry), checkout))) for entry in entries]
if os.path.isdir('src') and not os.path.exists(os.path.join('src', '__init__.py')):
    roots.append(os.path.abspath('src'))
sys.path[:0] = [os.getcwd()] + roots

names = {name.split('.')[0] for name in mapped}
for root in filter(os.path.isdir, [os.getcwd()] + roots):
    names.update(name for name in os.listdir(root) if name.isidentifier() and os.path.exists(os.path.join(root, name, '__init__.py')))
strays = [name for name in sorted(names) if theirs(getattr(importlib.util.find_spec(name), 'origin', None) or worktree)]
print(json.dumps({'roots': roots, 'strays': strays, 'hasPytest': importlib.util.find_spec('pytest') is not None}))
`;

const OwnCode = z.object({ roots: z.array(z.string()), strays: z.array(z.string()), hasPytest: z.boolean() });

export const readOwnCode = (output: string) =>
  OwnCode.safeParse(parseJson(output.split('\n').findLast((line) => line.startsWith('{')))).data;
