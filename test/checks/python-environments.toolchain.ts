import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { pythonEnvironment } from '../../src/checks/worktree/python';
import { scratchFolder, writeFiles } from '../support/repository';
import { project, useTool } from './support';

const pyproject = (more = '') =>
  `[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["pytest"]\n[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n${more}`;

const SHOP = {
  '.gitignore': '.venv/\nmy-python/\n.pdm-python\n.vscode/\n*.lock\n.python-version\n',
  'pyproject.toml': pyproject(),
  'src/shop/__init__.py': 'TOTAL = 1\n',
  'tests/test_shop.py': 'import shop\n\ndef test_total():\n    assert shop.TOTAL\n',
};
const NEW_TEST = { 'tests/test_new.py': 'import shop\n\ndef test_new():\n    assert shop.TOTAL == 2\n' };

/** Where every tool keeps its environments during a test. */
let home: string;
beforeEach(() => {
  home = scratchFolder('python-');
  for (const name of ['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'POETRY_CACHE_DIR', 'MAMBA_ROOT_PREFIX'])
    vi.stubEnv(name, path.join(home, name));
});
afterEach(() => void vi.unstubAllEnvs());

const run = (root: string, line: string) => {
  const [program, ...words] = line.split(' ');
  execFileSync(program, words, { cwd: root, stdio: 'pipe' });
};
const withUv = (root: string, folder: string, what = '-e .') => {
  run(root, `uv venv -q ${folder}`);
  run(root, `uv pip install -q -p ${folder} ${what}`);
};
const listing = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map(
    (name) => `${name} ${statSync(path.join(folder, name), { throwIfNoEntry: false })?.mtimeMs}`,
  );
const testedBy = (command: string) => ({ '.fixwright.json': JSON.stringify({ test: command }) });

const CASES: [string, string, Record<string, string>, (root: string) => void][] = [
  ['Poetry', 'poetry', {}, (root) => run(root, 'poetry install')],
  [
    'Poetry, named in the command',
    'poetry',
    testedBy('poetry run pytest'),
    (root) => run(root, 'poetry install'),
  ],
  ['uv', 'uv', testedBy('uv run --frozen pytest'), (root) => run(root, 'uv sync')],
  [
    'Pipenv',
    'pipenv',
    { Pipfile: '[packages]\nshop = {path = ".", editable = true}\n' },
    (root) => run(root, 'pipenv install'),
  ],
  ['Hatch', 'hatch', {}, (root) => run(root, 'hatch env create')],
  [
    'PDM',
    'pdm',
    {},
    (root) => {
      run(root, `uv venv -q ${home}/pdm`);
      run(root, `pdm use -f ${home}/pdm`);
      run(root, `uv pip install -q -p ${home}/pdm -e .`);
    },
  ],
  [
    'conda',
    'micromamba',
    { 'environment.yml': 'name: shop\nchannels: [conda-forge]\ndependencies: [python, pytest]\n' },
    (root) => run(root, 'micromamba create -qy -f environment.yml'),
  ],
  [
    'a folder of any name, with an install that is not editable',
    'uv',
    {},
    (root) => withUv(root, 'my-python', '.'),
  ],
  [
    'an activated environment',
    'uv',
    {},
    (root) => {
      withUv(root, `${home}/activated`);
      vi.stubEnv('VIRTUAL_ENV', `${home}/activated`);
    },
  ],
  [
    "pyenv's file",
    'uv',
    {},
    (root) => {
      withUv(root, `${home}/pyenv/versions/shop`);
      writeFiles(root, { '.python-version': 'shop\n' });
      vi.stubEnv('PYENV_ROOT', `${home}/pyenv`);
      vi.stubEnv('PYENV_VERSION', undefined);
      vi.stubEnv('PATH', [process.env.PATH, `${home}/pyenv/shims`].join(path.delimiter));
    },
  ],
  [
    "the editor's setting",
    'uv',
    {},
    (root) => {
      withUv(root, `${home}/chosen`);
      writeFiles(root, {
        '.vscode/settings.json': `{ "python.defaultInterpreterPath": "${home}/chosen/bin/python", }`,
      });
    },
  ],
];

for (const [name, tool, files, install] of CASES) {
  test.skipIf(!useTool(tool) || !useTool('uv'))(
    `${name}: a fix is proven, and no environment is made or changed`,
    async () => {
      const { repository, commit, reproduce, prove } = await project(
        { ...SHOP, ...files },
        { prepare: install },
      );
      const { folder } = pythonEnvironment(repository.root, '');
      expect([home, repository.root].some((place) => folder.startsWith(place))).toBe(true);
      const look = () => [listing(home), listing(folder), listing(path.join(repository.root, 'src'))];
      const before = look();
      const { reproduction } = await reproduce(NEW_TEST);
      const proof = await prove(commit({ 'src/shop/__init__.py': 'TOTAL = 2\n' }, reproduction.commit), {
        reproduction,
      });
      expect(proof.result).toBe('proven');
      expect(look()).toEqual(before);
    },
  );
}

test.skipIf(!useTool('uv'))('a package that the change deletes is not loaded from the checkout', async () => {
  const { commit, prove } = await project(
    { ...SHOP, 'src/rates.py': '', 'src/shop/__init__.py': 'import rates\nTOTAL = 1\n' },
    { prepare: (root) => withUv(root, '.venv') },
  );
  expect((await prove(commit({ 'src/rates.py': null }))).result).toBe('failed');
});

test.skipIf(!useTool('poetry'))(
  "a test command that installs leaves Poetry's environment as it is",
  async () => {
    const { base, prover } = await project(
      {
        ...SHOP,
        'check.sh': 'poetry install --only-root && poetry run pytest\n',
        ...testedBy('sh check.sh'),
      },
      { prepare: (root) => run(root, 'poetry install') },
    );
    const environments = path.join(process.env.POETRY_CACHE_DIR, 'virtualenvs');
    const before = listing(environments);
    expect(await prover.runTests(base, ['tests/test_shop.py'])).toMatchObject([{ ending: 'passed' }]);
    expect(listing(environments)).toEqual(before);
  },
);
