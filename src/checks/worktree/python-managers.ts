// Where Python's tools keep a project's environment. Asking them would make one if there were none.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';

export function textOf(file: string): string {
  try {
    // A repository's link could lead to a device, which would never end.
    return statSync(file).isFile() ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}

export function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.isFile())
      .map((entry) => path.join(folder, entry.name));
  } catch {
    return [];
  }
}

const home = (...names: string[]) => path.join(os.homedir(), ...names);
const expanded = (name: string) => name.replace(/^~/, () => os.homedir());
const given = (...values: (string | undefined)[]) =>
  values.flatMap((value) => (value ? [expanded(value)] : []));
const hashOf = (text: string) => createHash('sha256').update(text).digest('base64url').slice(0, 8);

function usersFolder(kind: 'cache' | 'data' | 'config', tool: string): string {
  const { APPDATA = '', LOCALAPPDATA = '', [`XDG_${kind.toUpperCase()}_HOME`]: chosen } = process.env;
  if (process.platform === 'win32')
    return path.join(kind === 'config' ? APPDATA : LOCALAPPDATA, tool, kind === 'cache' ? 'Cache' : '');
  if (process.platform === 'darwin')
    return home('Library', kind === 'cache' ? 'Caches' : 'Application Support', tool);
  return path.join(
    given(chosen)[0] ?? home(kind === 'data' ? path.join('.local', 'share') : `.${kind}`),
    tool,
  );
}

function tomlOf(file: string): Record<string, unknown> {
  try {
    return parse(textOf(file));
  } catch {
    return {};
  }
}

const Table = z.record(z.string(), z.unknown()).catch({});

/** The string that these keys lead to. */
const valueOf = (table: unknown, ...keys: string[]) =>
  z.string().safeParse(keys.reduce((inner, key) => Table.parse(inner)[key], table)).data;

function poetry(project: string): string[] {
  const { POETRY_CONFIG_DIR, POETRY_CACHE_DIR, POETRY_VIRTUALENVS_PATH } = process.env;
  const configs = [
    path.join(project, 'poetry.toml'),
    path.join(POETRY_CONFIG_DIR ?? usersFolder('config', 'pypoetry'), 'config.toml'),
  ];
  const settings = (...keys: string[]) => configs.map((file) => valueOf(tomlOf(file), ...keys));
  const [cache = usersFolder('cache', 'pypoetry')] = given(POETRY_CACHE_DIR, ...settings('cache-dir'));
  const [place = '{cache-dir}/virtualenvs'] = given(
    POETRY_VIRTUALENVS_PATH,
    ...settings('virtualenvs', 'path'),
  );
  const folder = path.resolve(
    project,
    place.replace('{cache-dir}', () => cache),
  );
  const hash = hashOf(process.platform === 'win32' ? project.toLowerCase() : project);
  // `poetry env use` notes which of several it is.
  const [, noted] =
    Object.entries(tomlOf(path.join(folder, 'envs.toml'))).find(([name]) => name.endsWith(hash)) ?? [];
  const used = valueOf(noted, 'minor');
  const all = foldersIn(folder).filter((one) => path.basename(one).includes(`-${hash}-py`));
  const chosen = all.filter((one) => used && one.endsWith(`-py${used}`));
  return chosen.length > 0 ? chosen : all;
}

function pipenv(project: string): string[] {
  const { WORKON_HOME, PIPENV_CUSTOM_VENV_NAME, XDG_DATA_HOME } = process.env;
  const usual =
    process.platform === 'win32'
      ? home('.virtualenvs')
      : path.join(XDG_DATA_HOME ?? home('.local', 'share'), 'virtualenvs');
  const [folder = usual] = given(WORKON_HOME);
  const named = given(PIPENV_CUSTOM_VENV_NAME, textOf(path.join(project, '.venv')).trim());
  return [
    ...named.flatMap((name) => [path.resolve(project, name), path.resolve(folder, name)]),
    ...foldersIn(folder).filter(
      // virtualenvwrapper and Pipenv both note the project there.
      (one) =>
        one.includes(`-${hashOf(path.join(project, 'Pipfile'))}`) ||
        textOf(path.join(one, '.project')).trim() === project,
    ),
  ];
}

function hatch(project: string): string[] {
  const config = tomlOf(process.env.HATCH_CONFIG ?? path.join(usersFolder('config', 'hatch'), 'config.toml'));
  const [data = usersFolder('data', 'hatch')] = given(
    process.env.HATCH_DATA_DIR,
    valueOf(config, 'dirs', 'data'),
  );
  const [folder = path.join(data, 'env', 'virtual')] = given(valueOf(config, 'dirs', 'env', 'virtual'));
  const id = hashOf(process.platform === 'linux' ? project : project.toLowerCase());
  return foldersIn(path.resolve(project, folder)).flatMap((named) => foldersIn(path.join(named, id)));
}

function pdm(project: string): string[] {
  const python = textOf(path.join(project, '.pdm-python')).trim();
  return python ? [path.resolve(project, python, '..', '..')] : [];
}

function conda(project: string): string[] {
  const text = ['environment.yml', 'environment.yaml']
    .map((name) => textOf(path.join(project, name)))
    .join('\n');
  const name = /^name: *["']?([\w.-]+)/m.exec(text)?.[1];
  if (!name) return [];
  const { CONDA_PREFIX, CONDA_EXE, MAMBA_ROOT_PREFIX, CONDA_ENVS_PATH = '' } = process.env;
  const roots = [
    ...given(MAMBA_ROOT_PREFIX, CONDA_EXE && path.join(CONDA_EXE, '..', '..')),
    ...['.conda', 'miniforge3', 'miniconda3', 'anaconda3', 'mambaforge', 'micromamba'].map((one) =>
      home(one),
    ),
  ];
  const known = [...given(CONDA_PREFIX), ...textOf(home('.conda', 'environments.txt')).split(/\r?\n/)];
  return [
    ...known.filter((one) => path.basename(one) === name),
    ...[
      ...given(...CONDA_ENVS_PATH.split(path.delimiter)),
      ...roots.map((root) => path.join(root, 'envs')),
    ].map((folder) => path.join(folder, name)),
  ];
}

/** The folders where Poetry, Pipenv, Hatch, PDM or conda may have an environment for this project, by its real path. */
export function managedEnvironments(project: string): string[] {
  const has = (name: string) => existsSync(path.join(project, name));
  const ofProject = has('pyproject.toml') || has('hatch.toml') ? [pdm, poetry, hatch] : [];
  return [...ofProject, pipenv, conda].flatMap((find) => find(project));
}

/** What a `.python-version` names. It is often ignored, so pyenv would not see it in a worktree. */
export function pyenvEnvironments(project: string): string[] {
  const name = /^\w[\w./-]*/.exec(
    process.env.PYENV_VERSION ?? textOf(path.join(project, '.python-version')),
  )?.[0];
  const [root = home('.pyenv', process.platform === 'win32' ? 'pyenv-win' : '')] = given(
    process.env.PYENV_ROOT,
  );
  // uv reads the file too, so it does not show that pyenv is in use.
  if (!name || name.includes('..') || !process.env.PATH?.includes(path.join(root, 'shims'))) return [];
  const versions = path.join(root, 'versions');
  const later = foldersIn(versions).filter((one) => path.basename(one).startsWith(`${name}.`));
  return [path.join(versions, name), ...later.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))];
}
