// Keeps Python from reading the checkout's code, and from installing into the user's environment.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { Suite } from '../../domain/proof/checks';
import { digest } from '../build/tree-keys';
import { keepEnds } from '../process/output';
import { parseJson, readIfThere } from '../runners/reader';
import { NotReady, OVERLAY, SCRATCH, SET_UP_MILLISECONDS, type Commands } from './commands';
import { remove } from './links';
import { pythonName, usualEnvironment } from './python';
import { FIND_OWN_CODE, hideCheckout, MAKE_OVERLAY } from './python-scripts';

const PROBE_MILLISECONDS = 60_000;

/** A command that could install, or look for an environment and make one. */
const MAY_INSTALL =
  /\b(pip3?|uv|poetry|pdm|pipenv|hatch|conda|mamba|maturin|make|just|task|invoke|setup\.py)\b|\.(sh|bat|ps1)\b|scripts?\//;

const Names = z.array(z.string());
const OwnCode = z.object({
  roots: Names,
  strays: Names,
  hidden: z.object({ entries: Names, names: Names }),
  hasPytest: z.boolean(),
});

/** The variables that send a command's installs to an environment of the worktree's own. */
export async function pythonOverlay(commands: Commands, at?: string): Promise<Record<string, string>> {
  const { checks, root } = commands.setting;
  const variables = { PIP_REQUIRE_VIRTUALENV: '1' };
  const suite = checks.suites.find(({ language }) => language === 'python');
  const folder = at ?? suite?.folder ?? '';
  const theirs = commands.pythonIn(folder);
  const own = usualEnvironment(root, folder);
  if (own) return { ...variables, VIRTUAL_ENV: own, CONDA_PREFIX: own };
  if (!suite && !theirs) return variables;

  const overlay = path.join(root, OVERLAY);
  const note = path.join(overlay, 'made-from');
  if ((await readIfThere(note)) !== (theirs?.folder ?? '')) await remove(overlay);
  if (!existsSync(overlay)) {
    const { run } = await commands.run({
      purpose: 'set-up',
      command: [theirs?.python ?? pythonName(), '-c', MAKE_OVERLAY, overlay],
      folder,
      milliseconds: SET_UP_MILLISECONDS,
      quiet: true,
    });
    if (run.ending !== 'passed') {
      await remove(overlay);
      throw new NotReady(`A virtual environment could not be created: ${keepEnds(run.output, 600)}`);
    }
    await writeFile(note, theirs?.folder ?? '');
  }
  return {
    ...variables,
    VIRTUAL_ENV: overlay,
    UV_PROJECT_ENVIRONMENT: overlay,
    // conda installs to what this names, and refuses a virtual environment.
    CONDA_PREFIX: overlay,
    CONDA_DEFAULT_ENV: overlay,
    HATCH_DATA_DIR: path.join(root, SCRATCH, 'hatch'),
  };
}

/** The variables that keep a check or a build from writing to the user's environment, or making a second one. */
export async function pythonGuard(
  commands: Commands,
  folder: string,
  lines: string[],
): Promise<Record<string, string>> {
  if (!commands.pythonIn(folder) || !lines.some((line) => MAY_INSTALL.test(line))) return {};
  return { ...(await pythonOverlay(commands, folder)), UV_NO_SYNC: '1' };
}

/** The variables that put the worktree's code first. Throws NotReady if the checkout's would still be loaded. */
export async function pythonPath(commands: Commands, suite: Suite): Promise<Record<string, string>> {
  const { checkout, root } = commands.setting;
  const venvPython = usualEnvironment(root, suite.folder)
    ? 'python'
    : commands.pythonIn(suite.folder)?.python;
  const mayBePython = suite.language
    ? suite.language === 'python'
    : venvPython !== undefined || /\bpy(thon|test)/.test(suite.command);
  if (suite.kind !== 'test' || !mayBePython) return {};

  const [program = ''] = commands.withoutLauncher(suite.words, suite.folder);
  const isPython = /(^|[/\\])(python[\d.]*|py)(\.exe)?$/.test(program);
  const python = isPython ? program : (venvPython ?? pythonName());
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
  if (isPython && suite.runner === 'pytest' && !found.hasPytest)
    throw new NotReady(
      `pytest is not installed for ${python}. Install it, or name a set-up command in .fixwright.json.`,
    );
  if (found.strays.length > 0) {
    throw new NotReady(
      `Python would load ${found.strays.join(', ')} from your checkout, not from the change. Set "setUp" to "pip install -e ." in .fixwright.json.`,
    );
  }
  const hider = path.join(root, SCRATCH, `python-${digest(found.hidden)}`);
  const hides = found.hidden.entries.length + found.hidden.names.length > 0;
  if (hides) {
    await mkdir(hider, { recursive: true });
    await writeFile(path.join(hider, 'sitecustomize.py'), hideCheckout(found.hidden));
  }
  const entries = [hides && hider, suite.variables.PYTHONPATH, ...found.roots, process.env.PYTHONPATH].filter(
    Boolean,
  );
  return found.roots.length > 0 ? { PYTHONPATH: entries.join(path.delimiter) } : {};
}
