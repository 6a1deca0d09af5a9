import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Indexer } from '../../src/codebase/indexer';
import { indexed } from './support';

/** Every edge of a repository's graph, as text. A `?` marks one that rests on a name alone. */
async function graphOf(files) {
  const { reader, indexer, repository } = await indexed(files);
  const pathOf = (file: number) => reader.files[file].path;
  const label = (id: number) => `${pathOf(reader.chunks[id].file)}:${reader.chunks[id].qualifiedName}`;
  const text = ({ from, to, kind, resolved }) => `${label(from)} ${kind}${resolved ? '' : '?'} ${label(to)}`;
  const edges = reader.chunks.flatMap(({ id }) => reader.edgesFrom(id).map(text)).sort();
  // The two directions are found in different ways, and must agree.
  expect([...new Set(reader.chunks.flatMap(({ id }) => reader.edgesTo(id).map(text)))].sort()).toEqual(edges);
  const imports = (path: string) =>
    reader
      .importsOf(reader.file(path).id)
      .map(({ to }) => pathOf(to))
      .sort();
  return { edges, imports, reader, indexer, repository };
}

test('TypeScript: barrels, aliases, defaults, namespaces and inherited methods', async () => {
  const { edges, imports, reader } = await graphOf({
    'lib/index.ts': `export * from './math.js';\nexport { default as Shape, area as size } from './shape';\n`,
    'lib/math.ts': 'export function round() {}\n',
    'lib/shape.ts': 'export default class Base {\n  draw() {}\n}\nexport function area() {}\n',
    'decoy.ts': 'export function round() {}\nexport function join() {}\nexport function parseInt() {}\n',
    'app.ts': `import { round as tidy, Shape } from './lib';
import * as lib from './lib/index.js';
import path from 'node:path';
class Box extends Shape {
  paint() { this.draw(); tidy(); lib.size(); path.join(); parseInt(); }
}`,
  });
  expect(edges).toEqual([
    'app.ts:Box inherit lib/shape.ts:Base',
    'app.ts:Box.paint call lib/math.ts:round',
    'app.ts:Box.paint call lib/shape.ts:Base.draw',
    'app.ts:Box.paint call lib/shape.ts:area',
  ]);
  expect(imports('app.ts')).toEqual(['lib/index.ts', 'lib/math.ts', 'lib/shape.ts']);
  expect(reader.importsOf(reader.file('lib/index.ts').id).map(({ kind }) => kind)).toEqual([
    'reexport',
    'reexport',
  ]);
});

test('TypeScript: tsconfig paths and workspace packages, and a change to either', async () => {
  const { imports, indexer, repository } = await graphOf({
    'tsconfig.base.json':
      '{ // Shared.\n "compilerOptions": { "paths": { "@/*": ["./none/*", "./shared/*"], } } }',
    'web/tsconfig.json': '{ "extends": "../tsconfig.base" }',
    'web/package.json': '{ "imports": { "#db": "./db.ts" } }',
    'web/db.ts': '',
    'web/main.ts': `import '@/dates'; import '@shop/ui'; import '@shop/ui/button'; import 'kit'; import '#db'; import 'react';`,
    'shared/dates.ts': '',
    'other/dates.ts': '',
    'ui/package.json': JSON.stringify({
      name: '@shop/ui',
      exports: { '.': { import: './dist/entry.js' }, './*': './dist/parts/*.js' },
    }),
    'ui/src/entry.ts': '',
    'ui/src/parts/button.tsx': '',
    'kit/package.json': '{ "name": "kit", "main": "start.js" }',
    'kit/start.js': '',
    'bad/package.json': '{ "name": 7, "exports": null',
    'bad/tsconfig.json': '{ "extends": "./tsconfig.json", "compilerOptions": { "paths": 3 } }',
    'bad/main.ts': `import 'kit'; import '../../../outside';`,
  });
  expect(imports('web/main.ts')).toEqual([
    'kit/start.js',
    'shared/dates.ts',
    'ui/src/entry.ts',
    'ui/src/parts/button.tsx',
    'web/db.ts',
  ]);
  expect(imports('bad/main.ts')).toEqual(['kit/start.js']);

  repository.write({
    'tsconfig.base.json': '{ "compilerOptions": { "baseUrl": "other", "paths": { "@/*": ["*"] } } }',
  });
  await indexer.update({ folders: [], paths: ['tsconfig.base.json'] });
  expect((await indexer.dependents('other/dates.ts')).importers).toEqual(['web/main.ts']);
});

test('CommonJS', async () => {
  const { edges } = await graphOf({
    'one.js': 'module.exports = function () {};\n',
    'named.js': 'function build() {}\nmodule.exports = build;\n',
    'many.js': 'exports.first = function () {};\nfunction second() {}\nmodule.exports.second = second;\n',
    'front.js': `module.exports = require('./many');\n`,
    'main.js': `const run = require('./one');
const make = require('./named');
const many = require('./many');
const { second: other } = require('./front');
function main() { run(); make(); many.first(); other(); }`,
  });
  expect(edges).toEqual([
    'main.js:main call many.js:first',
    'main.js:main call many.js:second',
    'main.js:main call named.js:build',
    'main.js:main call one.js:exports',
  ]);
});

test('Python: packages under src, relative imports, re-exports and cycles', async () => {
  const { edges, imports } = await graphOf({
    'src/shop/__init__.py': 'from .core import *\nfrom . import tax\n',
    'src/shop/core.py': 'from shop import *\nclass Base:\n    def save(self): pass\ndef simplify(): pass\n',
    'src/shop/tax.py': 'def levy(): pass\ndef rate(): pass\n',
    'src/shop/json.py': 'def dumps(): pass\n',
    'src/shop/web/__init__.py': '',
    'src/shop/web/cart.py': `import json, shop.tax
from .. import (Base as Model,  # Renamed.
    simplify, tax as t)
class Cart(Model):
    def simplify(self):
        return simplify(json.dumps(), missing())
    def save(self):
        super().save(t.levy(), shop.tax.rate())
`,
  });
  expect(edges).toEqual([
    'src/shop/web/cart.py:Cart inherit src/shop/core.py:Base',
    'src/shop/web/cart.py:Cart.save call src/shop/core.py:Base.save',
    'src/shop/web/cart.py:Cart.save call src/shop/tax.py:levy',
    'src/shop/web/cart.py:Cart.save call src/shop/tax.py:rate',
    'src/shop/web/cart.py:Cart.simplify call src/shop/core.py:simplify',
  ]);
  expect(imports('src/shop/web/cart.py')).toEqual([
    'src/shop/__init__.py',
    'src/shop/core.py',
    'src/shop/tax.py',
  ]);
});

test('Go: modules, packages and embedding', async () => {
  const { edges, imports } = await graphOf({
    'go.mod': 'module example.com/shop/v2\n',
    'tax/levy.go': 'package tax\nfunc Levy() { round() }\ntype Rule struct{}\n',
    'tax/round.go': 'package tax\nfunc round() {}\nfunc (r Rule) Apply() {}\n',
    'tax/levy_test.go': 'package tax\n',
    'other/round.go': 'package other\nfunc round() {}\nfunc Println() {}\n',
    'main.go': `package main
import ("fmt"; t "example.com/shop/v2/tax")
type Cart struct { t.Rule }
func main() { fmt.Println(t.Levy()); cart.Apply() }
`,
  });
  expect(edges).toEqual([
    'main.go:Cart inherit tax/levy.go:Rule',
    'main.go:main call tax/levy.go:Levy',
    'main.go:main call? tax/round.go:Rule.Apply',
    'tax/levy.go:Levy call tax/round.go:round',
  ]);
  expect(imports('main.go')).toEqual(['tax/levy.go', 'tax/round.go']);
});

test('Rust: crates, modules, re-exports and traits', async () => {
  const { edges } = await graphOf({
    'core/Cargo.toml': '[package]\nname = "shop-core"\n\n[dependencies]\nname = "1"\n',
    'core/src/lib.rs': 'mod cart;\npub mod tax;\npub use cart::Cart;\npub trait Priced {}\n',
    'core/src/cart.rs': `use crate::{Priced, tax::{self, rate::current as now}};
pub struct Cart;
impl Priced for Cart {
    fn new() { tax::levy(); now(); Self::check(); }
    fn check() {}
}`,
    'core/src/tax/mod.rs': 'pub mod rate;\npub fn levy() {}\n',
    'core/src/tax/rate.rs': 'pub fn current() { super::levy(); }\n',
    'app/src/main.rs':
      'use shop_core::Cart;\nfn main() { Cart::new(); shop_core::tax::levy(); std::env::check(); }\n',
  });
  expect(edges).toEqual([
    'app/src/main.rs:main call core/src/cart.rs:Cart.new',
    'app/src/main.rs:main call core/src/tax/mod.rs:levy',
    'core/src/cart.rs:Cart inherit core/src/lib.rs:Priced',
    'core/src/cart.rs:Cart.new call core/src/cart.rs:Cart.check',
    'core/src/cart.rs:Cart.new call core/src/tax/mod.rs:levy',
    'core/src/cart.rs:Cart.new call core/src/tax/rate.rs:current',
    'core/src/tax/rate.rs:current call core/src/tax/mod.rs:levy',
  ]);
});

test('Java: imports, static members and a package that spans source roots', async () => {
  const { edges, imports } = await graphOf({
    'main/org/shop/Base.java': 'package org.shop;\nclass Base {\n  void save() {}\n}\n',
    'main/org/tax/Tax.java':
      'package org.tax;\nclass Tax {\n  static void levy() {}\n  static void rate() {}\n}\n',
    'main/org/old/Base.java': 'package org.old;\nclass Base {\n  void save() {}\n}\n',
    'test/org/shop/Cart.java': `package org.shop;
import org.tax.*;
import static org.tax.Tax.rate;
class Cart extends Base {
  void total() { save(); Tax.levy(); rate(); }
}`,
  });
  expect(edges).toEqual([
    'test/org/shop/Cart.java:Cart inherit main/org/shop/Base.java:Base',
    'test/org/shop/Cart.java:Cart.total call main/org/shop/Base.java:Base.save',
    'test/org/shop/Cart.java:Cart.total call main/org/tax/Tax.java:Tax.levy',
    'test/org/shop/Cart.java:Cart.total call main/org/tax/Tax.java:Tax.rate',
  ]);
  expect(imports('test/org/shop/Cart.java')).toEqual(['main/org/tax/Tax.java']);
});

test('other languages are linked by name, unless the name is common or in another language', async () => {
  const { edges, imports } = await graphOf({
    'src/main.c': '#include "shop/tax.h"\nint main() { return levy(); }\n',
    'include/shop/tax.h': 'int levy();\n',
    'src/tax.c': 'int levy() { return 1; }\n',
    'Cart.cs': 'class Cart : Base {\n  void Total() { Save(); }\n}\n',
    'Base.cs': 'class Base {\n  void Save() {}\n}\n',
    'cart.rb': `require_relative 'lib/tax'\ndef total\n  levy(1)\nend\n`,
    'lib/tax.rb': 'def levy(amount); end\n',
    'cart.php': '<?php\nfunction total() { levy(); $a->get(); }\n',
    'tax.php': '<?php\nfunction levy() {}\n',
    ...Object.fromEntries(
      [1, 2, 3, 4].map((n) => [`php/${n}.php`, `<?php\nclass C${n} {\n  function get() {}\n}`]),
    ),
  });
  expect(edges).toEqual([
    'Cart.cs:Cart inherit? Base.cs:Base',
    'Cart.cs:Cart.Total call Base.cs:Base.Save',
    'cart.php:total call? tax.php:levy',
    'cart.rb:total call lib/tax.rb:levy',
    'src/main.c:main call? src/tax.c:levy',
  ]);
  expect(imports('src/main.c')).toEqual(['include/shop/tax.h']);
});

test('dependents are found by plain or qualified name, or for a whole file', async () => {
  const { indexer } = await graphOf({
    'tax.py':
      'class Tax:\n    def levy(self):\n        self.levy()\n    def twice(self):\n        self.levy()\n',
    'far/away.py': 'def unrelated(army):\n    army.levy()\n',
    'cart.py': 'from tax import Tax\n\ndef total(tax):\n    tax.levy()\n\nclass Duty(Tax):\n    pass\n',
  });
  const callers = async (name?: string) =>
    (await indexer.dependents('tax.py', name)).callers.map((c) => c.name);
  expect(await callers('levy')).toEqual(['total', 'Tax.twice']);
  expect(await callers('Tax.levy')).toEqual(['total', 'Tax.twice']);
  expect(await callers('Other.levy')).toEqual([]);
  expect(await callers()).toEqual(['Duty', 'total']);
  expect(await indexer.dependents('new.py')).toEqual({ callers: [], importers: [] });
});

test('after any run of saves, the graph and the words are those of a fresh index', async () => {
  const NAMES = ['a', 'b', 'c'];
  const [module, name] = [fc.constantFrom(...NAMES), fc.constantFrom('one', 'two')];
  const line = fc.oneof(
    fc.tuple(module, name, name).map(([from, taken, local]) => `from ${from} import ${taken} as ${local}`),
    module.map((from) => `from ${from} import *`),
    fc.tuple(name, name).map(([defined, called]) => `def ${defined}(): ${called}()`),
    name.map((called) => `def user(): ${called}()`),
  );
  const view = (reader) => ({
    chunks: reader.chunks.map((chunk) => [chunk, reader.edgesFrom(chunk.id), reader.edgesTo(chunk.id)]),
    files: reader.files.map((file) => [file, reader.importersOf(file.id)]),
    words: ['one', 'two', 'user'].map((word) => reader.postings(word)),
  });
  const lines = Object.fromEntries(NAMES.map((file) => [`${file}.py`, []]));
  const { repository, indexFolder, indexer } = await indexed({ 'a.py': '', 'b.py': '', 'c.py': '' });

  for (const [file, position, text] of fc.sample(fc.tuple(module, fc.nat(2), line), 150)) {
    const path = `${file}.py`;
    lines[path][position] = text;
    repository.write({ [path]: lines[path].join('\n') });
    await indexer.update({ folders: [], paths: [path] });
    const fresh = new Indexer({ root: repository.root, indexFolder });
    expect(view(await indexer.reader())).toEqual(view(await fresh.reader()));
  }
});
