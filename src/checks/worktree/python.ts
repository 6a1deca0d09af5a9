import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { findProgramSync } from '../../platform/find-program';
import { upFrom } from '../tree';
import { foldersIn, managedEnvironments, pyenvEnvironments, textOf } from './python-managers';

const IS_WINDOWS = process.platform === 'win32';
const Settings = z.object({ 'python.defaultInterpreterPath': z.string() });

export interface PythonEnvironment {
  folder: string;
  /** What its activation puts on PATH. */
  programs: string[];
  /** Its interpreter's name there. */
  python: string;
}

let askEditor: (folder: string) => string | undefined = () => undefined;

/** The editor says which interpreter the user has chosen for a folder. */
export function useChosenInterpreter(ask: typeof askEditor): void {
  askEditor = ask;
}

export const pythonName = () => ['python', 'python3', 'py'].find((name) => findProgramSync(name)) ?? 'python';

export const isEnvironment = (folder: string) =>
  ['pyvenv.cfg', 'conda-meta'].some((sign) => existsSync(path.join(folder, sign)));

export function environmentAt(folder: string, python = 'python'): PythonEnvironment {
  const names = IS_WINDOWS ? ['', 'Scripts', path.join('Library', 'bin')] : ['bin'];
  return { folder, programs: names.map((name) => path.join(folder, name)), python };
}

const hasPython = (folder: string) =>
  environmentAt(folder).programs.some((one) =>
    existsSync(path.join(one, IS_WINDOWS ? 'python.exe' : 'python')),
  );

/** Where an environment's packages are. */
export const packagesIn = (folder: string) =>
  [...foldersIn(path.join(folder, 'lib')), path.join(folder, 'Lib')]
    .map((one) => path.join(one, 'site-packages'))
    .filter((one) => existsSync(one));

const hasPytest = (folder: string) => packagesIn(folder).some((one) => existsSync(path.join(one, 'pytest')));

/** The virtual environment with a usual name that is nearest to `folder` under `root`. */
export const usualEnvironment = (root: string, folder: string) =>
  upFrom(folder)
    .flatMap((above) => ['.venv', 'venv'].map((name) => path.join(root, above, name)))
    .find(isEnvironment);

function chosenEnvironment(checkout: string, folder: string): PythonEnvironment | undefined {
  const settings = Settings.safeParse(parse(textOf(path.join(checkout, '.vscode', 'settings.json')))).data;
  const setting = askEditor(path.join(checkout, folder)) ?? settings?.['python.defaultInterpreterPath'];
  if (!setting || !/[/\\]/.test(setting)) return undefined;
  const chosen = path.resolve(
    checkout,
    setting
      .replace(/\$\{workspace(Folder|Root)\}/, () => checkout)
      .replace(/^~|\$\{userHome\}/, () => os.homedir())
      .replace(/\$\{env:(\w+)\}/g, (_all, name: string) => process.env[name] ?? ''),
  );
  if (hasPython(chosen)) return environmentAt(chosen);
  if (!existsSync(chosen)) return undefined;
  return environmentAt(
    path.dirname(chosen).replace(/[/\\](bin|Scripts)$/, ''),
    path.basename(chosen).replace(/\.exe$/, ''),
  );
}

/** Those that are in this folder of the checkout, or that a tool keeps for it elsewhere. */
function environmentsOf(project: string): string[] {
  const named = [process.env.UV_PROJECT_ENVIRONMENT ?? '.venv', '.venv', 'venv'].map((name) =>
    path.resolve(project, name),
  );
  const others = [
    project,
    ...['.direnv', '.venvs', '.hatch', path.join('.pixi', 'envs')].map((name) => path.join(project, name)),
  ];
  return [...named, ...managedEnvironments(project), ...others.flatMap(foldersIn)].filter(
    (one) => isEnvironment(one) && hasPython(one),
  );
}

/** The Python environment that the user works with in `folder`, found without running anything. Without one, PATH's is used. */
export function pythonEnvironment(checkout: string, folder: string): PythonEnvironment | undefined {
  const best = (folders: string[]) => folders.find(hasPytest) ?? folders[0];
  const places = upFrom(folder).map((above) => path.join(checkout, above));
  const ofPackage = best(places.slice(0, -1).flatMap(environmentsOf));
  if (ofPackage && hasPytest(ofPackage)) return environmentAt(ofPackage);

  // The editor names the system's interpreter when the user has chosen none, so that one comes last.
  const chosen = chosenEnvironment(checkout, folder);
  const activated = [
    process.env.VIRTUAL_ENV,
    process.env.CONDA_DEFAULT_ENV !== 'base' && process.env.CONDA_PREFIX,
  ];
  const own = [
    ...(chosen && isEnvironment(chosen.folder) && !existsSync(path.join(chosen.folder, 'condabin'))
      ? [chosen.folder]
      : []),
    ...(ofPackage ? [ofPackage] : []),
    ...environmentsOf(checkout),
  ];
  const found =
    best(own) ??
    [...activated, ...places.flatMap(pyenvEnvironments)].find(
      (one): one is string => typeof one === 'string' && one !== '' && hasPython(one),
    );
  if (found) return environmentAt(found);
  return chosen && hasPytest(chosen.folder) ? chosen : undefined;
}

/** The name by which commands in `folder` start the project's Python. */
export const pythonFor = (checkout: string, folder: string) =>
  pythonEnvironment(checkout, folder)?.python ?? pythonName();
