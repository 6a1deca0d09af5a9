import { expect, test } from 'vitest';
import { onlyEditedTests } from '../../src/checks/proof/python-tests';
import { withRustTestsOf } from '../../src/checks/proof/rust-tests';
import { onlyAddsTests } from '../../src/checks/proof/test-edits';
import { makeRepository } from '../support/repository';

const OLD = 'import shop\n\ndef test_one():\n    total = shop.total()\n    assert total == 1\n';

test.for([
  ['a new test', `${OLD}\n@mark.slow\ndef test_two():\n    assert shop.two()\n`, true],
  ['one more assertion', `${OLD}    assert total\n`, true],
  ['another value', OLD.replace('== 1', '== 2'), false],
  ['an early return', OLD.replace('    total =', '    return\n    total ='), false],
  ['a decorator on an old test', OLD.replace('def test_one', "@patch('shop.total')\ndef test_one"), false],
  ['a second test of the same name', `${OLD}\ndef test_one():\n    pass\n`, false],
  ['a new test and a patch for all', `${OLD}\ndef test_two():\n    pass\nshop.total = lambda: 1\n`, false],
])('whether %s leaves the old tests as they were', ([, edited, harmless]) => {
  expect(onlyAddsTests(OLD, edited)).toBe(harmless);
});

const TWO = `from shop import (total,\n    tax)\n\ndef test_one():\n    assert total() == 1\n\nclass TestTax:\n    rate = 2\n    def test_two(self):\n        assert tax() == self.rate\n`;

test.for([
  ['another value', TWO.replace('== 1', '== 3'), ['test_one']],
  [
    'a method and a new test',
    `${TWO.replace('tax() ==', 'tax() <=')}\ndef test_new():\n    pass\n`,
    ['test_two'],
  ],
  ['a new import', TWO.replace('tax)', 'tax, fee)').replace('== 1', '== fee'), ['test_one']],
  ['an import that hides another', TWO.replace('tax)\n', 'tax)\nfrom fake import tax\n'), undefined],
  ['an import of everything', TWO.replace('tax)\n', 'tax)\nfrom fake import *\n'), undefined],
  ['a shared value', TWO.replace('rate = 2', 'rate = 3'), undefined],
  ['a decorator', TWO.replace('def test_one', '@skip\ndef test_one'), undefined],
  ['a renamed test', TWO.replace('test_one', 'test_uno'), undefined],
  ['a second test of the same name', `${TWO}\ndef test_one():\n    pass\n`, undefined],
])('which old tests must run as they were after %s', ([, edited, names]) => {
  expect(onlyEditedTests(TWO, edited)).toEqual(names);
});

test('the tests inside a Rust source file are laid over the other side’s code', async () => {
  const file = (code, check) =>
    `fn one() -> u8 { ${code} }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn it() {\n        ${check}\n    }\n}\n`;
  const repository = makeRepository({
    'src/lib.rs': file('0', 'old();'),
    'src/same.rs': file('0', 'old();'),
  });
  const base = repository.git('rev-parse', 'HEAD');
  repository.write({ 'src/lib.rs': file('1', 'new();'), 'src/same.rs': file('1', 'old();') });
  const texts = await withRustTestsOf(repository.root, base, repository.commit(), [
    'src/lib.rs',
    'src/same.rs',
  ]);
  expect([...texts.keys()]).toEqual(['src/lib.rs']);
  expect(texts.get('src/lib.rs').replace(/\n+/g, '\n')).toBe(file('0', 'new();').replace(/\n+/g, '\n'));
});
