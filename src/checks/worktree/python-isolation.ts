// Keeps Python from reading the checkout's code, and from installing into the user's environment.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Suite } from '../../domain/checks';
import { keepEnds } from '../process/output';
import { parseJson } from '../runners/reader';
import { NotReady, SCRATCH, SET_UP_MILLISECONDS, type Commands } from './commands';
import { remove } from './links';
import { pythonName, venvPrograms } from './python';

const PROBE_MILLISECONDS = 60_000;

/**
 * Makes a virtual environment that sees the packages of the running one but takes installs itself.
 * Its argument is the new folder.
 */
const MAKE_OVERLAY = `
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
const FIND_OWN_CODE = `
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

/** The variables that send a command's installs to an environment of the worktree's own. */
export async function pythonOverlay(commands: Commands): Promise<Record<string, string>> {
  const { checks, checkout, root } = commands.setting;
  const variables = { PIP_REQUIRE_VIRTUALENV: '1' };
  const suite = checks.suites.find(({ language }) => language === 'python');
  const folder = suite?.folder ?? '';
  const hasVenv = venvPrograms([checkout], folder) !== undefined;
  if ((!suite && !hasVenv) || venvPrograms([root], folder)) return variables;

  const overlay = path.join(root, SCRATCH, 'venv');
  if (!existsSync(overlay)) {
    const { run } = await commands.run({
      purpose: 'set-up',
      command: [hasVenv ? 'python' : pythonName(), '-c', MAKE_OVERLAY, overlay],
      folder,
      milliseconds: SET_UP_MILLISECONDS,
      quiet: true,
    });
    if (run.ending !== 'passed') {
      await remove(overlay);
      throw new NotReady(`A virtual environment could not be made: ${keepEnds(run.output, 600)}`);
    }
  }
  return { ...variables, VIRTUAL_ENV: overlay };
}

/** The variables that put the worktree's code first. Throws NotReady if the checkout's would still be loaded. */
export async function pythonPath(commands: Commands, suite: Suite): Promise<Record<string, string>> {
  const { checkout, root } = commands.setting;
  const hasVenv = venvPrograms([root, checkout], suite.folder) !== undefined;
  const mayBePython = suite.language
    ? suite.language === 'python'
    : hasVenv || /\bpy(thon|test)/.test(suite.command);
  if (suite.kind !== 'test' || !mayBePython) return {};

  const [program = ''] = suite.words;
  const isPython = /(^|[/\\])(python[\d.]*|py)(\.exe)?$/.test(program);
  const python = isPython ? program : hasVenv ? 'python' : pythonName();
  const { run, printed } = await commands.run({
    purpose: 'set-up',
    command: [python, '-c', FIND_OWN_CODE, checkout, root],
    folder: suite.folder,
    milliseconds: PROBE_MILLISECONDS,
    quiet: true,
  });
  const found = OwnCode.safeParse(
    parseJson(printed.split('\n').findLast((line) => line.startsWith('{'))),
  ).data;
  if (!found && !isPython) return {};
  if (!found) throw new NotReady(`${python} did not start: ${keepEnds(run.output, 600)}`);
  if (isPython && !found.hasPytest)
    throw new NotReady(
      `pytest is not installed for ${python}. Install it, or name a set-up command in .fixwright.json.`,
    );
  if (found.strays.length > 0) {
    throw new NotReady(
      `Python would load ${found.strays.join(', ')} from your checkout, not from the change. Set "setUp" to "pip install -e ." in .fixwright.json.`,
    );
  }
  const entries = [suite.variables.PYTHONPATH, ...found.roots, process.env.PYTHONPATH].filter(Boolean);
  return found.roots.length > 0 ? { PYTHONPATH: entries.join(path.delimiter) } : {};
}
