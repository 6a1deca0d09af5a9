import { expect, test } from 'vitest';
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
