import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { librariesNamed } from '../../src/research/libraries/named';
import { topicOf } from '../../src/research/topic';
import { scratchFolder, writeFiles } from '../support/repository';
import { findTool } from '../support/tools';
import { withCoinbox } from './support';

const python = findTool('python3');

afterEach(() => void vi.unstubAllEnvs());

function folderWith(files) {
  const root = scratchFolder();
  writeFiles(root, files);
  return root;
}
const namesOf = (documents) => documents.map(({ name }) => name);

test.each([
  ['coinbox 2.1 rounds down', '', ['coinbox']],
  ['It fails\n  at round (/app/node_modules/coinbox/index.js:3:1)', '', ['coinbox']],
  ['It fails\n  at C:\\app\\node_modules\\coinbox\\index.js', '', ['coinbox']],
  ['Coinbox rounds down', "const box = require('coinbox');", ['coinbox']],
  ['The coinbox on the page is empty', '', []],
  ['The total, which is wrong', "import which from 'which';", []],
  ['`which` finds nothing', '', ['which']],
  ['coinbox-extra 1.0 fails', '', []],
])('%j, beside the code %j, names %j', async (text, code, expected) => {
  expect(namesOf(await librariesNamed(folderWith(withCoinbox()), ['src/cart.js'], text, code))).toEqual(
    expected,
  );
});

test.each([
  ['coinbox    2.1.0\npip        22.0.4\nwheel      0.37.1', []],
  ['├── coinbox@2.1.0\n├── @types/node@20.1.0\n└── vite@5.0.0-beta.1\n', []],
  ['    coinbox: ^2.1.0 => 2.1.0\n    vite: ^5.0.0 => 5.0.1\n    vue: 3.4.0 => 3.4.0', []],
  ['coinbox 2.1.0\nnode 22.1', ['coinbox']],
])('the list of versions %j names %j', async (list, expected) => {
  const question = { text: `The total is wrong\n\n${list}`, files: ['src/cart.js'] };
  expect(namesOf((await topicOf(folderWith(withCoinbox()), question, false)).libraries)).toEqual(expected);
});

test.each([
  ['coinbox 2.1 rounds down', '', true],
  ['`coinbox` rounds down', '', true],
  ['It fails with coinbox', "import 'coinbox';", true],
  ['It fails in coinbox mode', "import 'coinbox';", false],
  ['It fails\n  at round (/app/node_modules/coinbox/index.js:3:1)', "import 'coinbox';", true],
  ['It fails\n  at run (/app/node_modules/coinbox/index.js:3:1)', '', false],
  ['The coinbox on the page is empty', "import 'coinbox';", false],
  ['It fails\n```js\nimport box from "coinbox";\ncoinbox.run()\n```', '', false],
  ['It fails\n- coinbox 2.1.0\n- Linux', '', false],
])('for %j, beside the code %j, the README is read: %s', async (text, code, expected) => {
  const [{ prose, declarations }] = await librariesNamed(folderWith(withCoinbox()), [], text, code);
  expect([prose.length > 0, declarations.length > 0]).toEqual([expected, true]);
});

test('npm: the nearest install gives the version, and types may come from @types', async () => {
  const root = folderWith({
    ...withCoinbox(),
    'web/package.json':
      '\ufeff{ "dependencies": { "coinbox": "3", "not-installed": "1", "our-kit": "workspace:*" } }',
    'web/node_modules/coinbox/package.json': JSON.stringify({
      version: '3.0.0',
      homepage: 'javascript:alert(1)',
      repository: { url: 'git+https://github.com/acme/coinbox.js.git' },
    }),
    'node_modules/@types/coinbox/index.d.ts': 'export {};',
  });
  const [coinbox, missing, ...rest] = await librariesNamed(
    root,
    ['web/a.js'],
    'coinbox@3.0 our-kit\nnot-installed',
    '',
  );
  expect(coinbox).toMatchObject({
    version: '3.0.0',
    repository: 'acme/coinbox.js',
    documentation: undefined,
  });
  expect(namesOf(coinbox.declarations)).toEqual(['index.d.ts']);
  expect(missing).toEqual({ name: 'not-installed', prose: [], declarations: [] });
  expect(rest).toEqual([]);
});

test('a README that is a link out of its package is not read', async () => {
  const root = folderWith({ ...withCoinbox(), 'notes.txt': 'private' });
  symlinkSync(path.join(root, 'notes.txt'), path.join(root, 'node_modules/coinbox/HISTORY.md'));
  const [{ prose }] = await librariesNamed(root, [], 'coinbox 2.1', '');
  expect(await prose.find(({ name }) => name === 'HISTORY.md').read()).toBe('');
});

test.each(['lib/python3.12', 'Lib'])(
  'Python, in %s: a package is found by the name that it is imported by',
  async (lib) => {
    const packages = `.venv/${lib}/site-packages`;
    const root = folderWith({
      '.venv/pyvenv.cfg': '',
      [`${packages}/py_coins-1.4.dist-info/METADATA`]:
        'Name: py-coins\r\nVersion: 1.4\r\nProject-URL: Funding, https://github.com/sponsors/acme\r\nProject-URL: Documentation, https://coins.invalid/\r\nProject-URL: Changelog, https://coins.invalid/changes\r\nProject-URL: Tracker, https://github.com/acme/coins/issues\r\n\r\nAll about coins.',
      [`${packages}/py_coins-1.4.dist-info/RECORD`]: 'coins/__init__.py,,\n',
      [`${packages}/coins/__init__.py`]: 'def split(): ...',
      [`${packages}/shop-1.0.dist-info/METADATA`]: 'Name: shop\nVersion: 1.0\n',
      [`${packages}/shop-1.0.dist-info/top_level.txt`]: 'shop\n',
      'shop/__init__.py': '',
    });
    const [library, ...rest] = await librariesNamed(
      root,
      ['shop/cart.py'],
      'shop.pay() and coins.split() fail',
      '',
    );
    expect(library).toMatchObject({
      name: 'py-coins',
      version: '1.4',
      repository: 'acme/coins',
      documentation: 'https://coins.invalid/',
      changelog: 'https://coins.invalid/changes',
    });
    expect(await library.prose[0].read()).toContain('All about coins.');
    expect(namesOf(library.declarations)).toContain('coins/__init__.py');
    expect(rest).toEqual([]);
  },
);

test.skipIf(!findTool('go'))(
  'Go and Cargo: the required version is read from the machine’s cache',
  async () => {
    vi.stubEnv('GOMODCACHE', folderWith({ 'github.com/!acme/coins/v2@v2.3.0/README.md': 'Go coins' }));
    vi.stubEnv('CARGO_HOME', folderWith({ 'registry/src/index-1/coin-sort-0.4.1/README.md': 'Rust coins' }));
    const root = folderWith({
      'go.mod': 'module example.invalid/shop\n\nrequire (\n\tgithub.com/Acme/coins/v2 v2.3.0\n)\n',
      'Cargo.lock':
        '[[package]]\nname = "coin-sort"\nversion = "0.4.1"\nsource = "registry+https://registry.invalid/"\n',
    });
    const [go, rust] = await librariesNamed(root, [], 'coins.Split() fails\ncoin_sort::sort too', '');
    expect([go.version, go.repository, await go.prose[0].read()]).toEqual([
      'v2.3.0',
      'Acme/coins',
      'Go coins',
    ]);
    expect(go.isPrivate).toBe(false);
    expect([rust.version, rust.isPrivate, await rust.prose[0].read()]).toEqual(['0.4.1', true, 'Rust coins']);

    // As `go env -w` stores it.
    vi.stubEnv(
      'GOENV',
      path.join(folderWith({ env: 'GOPRIVATE=example.invalid,github.com/*/coins\n' }), 'env'),
    );
    expect(await librariesNamed(root, [], 'coins.Split() fails', '')).toMatchObject([{ isPrivate: true }]);
  },
);

test.skipIf(!python)(
  'Python with no environment of the project’s: the one on PATH says where its packages are',
  async () => {
    const base = scratchFolder();
    vi.stubEnv('PYTHONUSERBASE', base);
    const packages = execFileSync(python, ['-I', '-c', 'import site; print(site.getusersitepackages())'], {
      encoding: 'utf8',
    }).trim();
    expect(packages).toContain(base);
    writeFiles(packages, { 'coins-1.4.egg-info/PKG-INFO': 'Name: coins\nVersion: 1.4\n' });
    const root = folderWith({ 'requirements.txt': '', 'site.py': 'raise SystemExit(1)' });
    expect(await librariesNamed(root, [], 'coins 1.4 fails', '')).toMatchObject([
      { name: 'coins', version: '1.4' },
    ]);
  },
);
