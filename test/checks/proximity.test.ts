import { expect, test } from 'vitest';
import { lostExport } from '../../src/checks/proof/lost-exports';
import { changedNames, proximityTo } from '../../src/checks/proof/proximity';
import { makeRepository } from '../support/repository';

function changeOf(files, edits) {
  const repository = makeRepository(files);
  const base = repository.git('rev-parse', 'HEAD');
  repository.write(edits);
  const tree = async () => ({ paths: new Set(Object.keys(files)) });
  const runs = { options: { repository: repository.root }, tree };
  return { runs, base, head: repository.commit(), changed: Object.keys(edits), done: [] };
}

test('a sibling that uses a name which is no longer exported comes before the package’s other tests', async () => {
  const files = {
    'core/package.json': '{}',
    'core/src/index.js': 'export { toCents, total } from "./money.js";\n',
    'core/test/a.test.js': '',
    'core/test/b.test.js': '',
    'web/package.json': '{}',
    'web/src/price.js': 'import { toCents } from "core";\n',
    'web/src/index.test.js': '',
    'web/test/menu.test.js': '',
    'web/test/price.test.js': '',
  };
  const score = await proximityTo(
    changeOf(files, { 'core/src/index.js': 'export { total } from "./money.js";\n' }),
    [],
  );
  const tests = Object.keys(files).filter((file) => file.endsWith('.test.js'));
  expect(tests.sort((a, b) => score(b) - score(a))[0]).toBe('web/test/price.test.js');
});

test('the tests of a sibling’s code that uses a changed value come before those that only share a name', async () => {
  const files = {
    'core/package.json': '{}',
    'core/src/index.ts': 'export const toCents: Convert = exact;\n',
    'core/src/types.ts': 'type A = typeof toCents;\n',
    'core/test/other.test.ts': '',
    'web/package.json': '{}',
    'web/src/price.ts': 'import { toCents } from "core";\n',
    'web/src/total.ts': 'import { toCents } from "core";\n',
    'web/test/types.test.ts': '',
    'web/test/price.test.ts': '',
    'web/test/total.test.ts': '',
  };
  const edits = { 'core/src/index.ts': 'export const toCents: Convert = rounded;\n' };
  const score = await proximityTo(changeOf(files, edits), []);
  const tests = Object.keys(files).filter((file) => file.endsWith('.test.ts'));
  expect(tests.sort((a, b) => score(b) - score(a)).slice(0, 2)).toEqual([
    'web/test/price.test.ts',
    'web/test/total.test.ts',
  ]);
});

test.for([
  ['export { total } from "./money.js";\nexport function unused() {}', 'toCents'],
  ['export { cents as toCents, total } from "./money.js";', undefined],
])('an export that is lost counts only if another module still names it', async ([edited, name]) => {
  const files = {
    'core/index.ts': 'export {\n  total,\n  toCents\n} from "./money.js";\nexport function unused() {}',
    'web/price.ts': 'import { toCents } from "core";',
  };
  const lost = await lostExport(changeOf(files, { 'core/index.ts': edited }));
  expect(lost?.match(/exporting (\w+)/)?.[1]).toBe(name);
});

test('a method that is assigned in an index file leads to the tests of that part of its folder', async () => {
  const code = (value) =>
    `export default (proto) => {\n  proto.offset = function (by) {\n    return ${value};\n  };\n};\n`;
  const files = {
    'src/zone/index.js': code('by'),
    'test/a.test.js': '',
    'test/b.test.js': 'import "../src/zone";',
    'test/zone-names.test.js': '',
  };
  const change = changeOf(files, { 'src/zone/index.js': code('-by') });
  expect(await changedNames(change, change.changed)).toContain('offset');
  const score = await proximityTo(change, []);
  expect(score('test/zone-names.test.js')).toBeGreaterThan(score('test/b.test.js'));
  expect(score('test/b.test.js')).toBeGreaterThan(score('test/a.test.js'));
});

test('a new row of a decorator belongs to the test below it', async () => {
  const file = (rows) =>
    `def test_one():\n    pass\n\n@parametrize("n", [\n${rows}])\ndef test_two(n):\n    pass\n`;
  const change = changeOf({ 'test_a.py': file('    1,\n') }, { 'test_a.py': file('    1,\n    2,\n') });
  expect(await changedNames(change, ['test_a.py'])).toEqual(['test_two']);
});
