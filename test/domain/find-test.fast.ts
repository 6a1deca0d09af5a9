import { expect, test } from 'vitest';
import { findTest } from '../../src/domain/proof/find-test';
import { restoreRemoved, restoreTests } from '../../src/domain/proof/restore-tests';

// The lines of the test to find begin with ">".
test.each([
  [
    'cart total adds up',
    " describe('cart total', () => {\n   it('up', () => {});\n>  it('adds up', () => {\n>    go();\n>\n>  });\n });",
  ],
  ["it's long", ">test(\n>  'it\\'s long',\n>  () => go(),\n>);\n test('other', go);"],
  ['doubles 2 to 4', " go();\n>test.each([\n>  [2, 4],\n>])('doubles %i to %i', (a, b) => {\n>  go();\n>});"],
  [
    'TestTax::test_rounds[a-1]',
    " class TestTax:\n     def test_round(self):\n         pass\n\n>    @mark.parametrize(\n>        'a', [1]\n>    )\n>    def test_rounds(self, a):\n>        go()\n\n     def test_other(self):\n         pass",
  ],
  ['TestTax/half_up', ' func TestOther(t *testing.T) {\n }\n>func TestTax(t *testing.T) {\n>\tgo()\n>}'],
  ['tests::rounds', ' mod tests {\n>    #[test]\n>    fn rounds() {\n>        go();\n>    }\n }'],
  [
    'Shop.TaxTests.Rounds',
    ' class TaxTests\n {\n>    [Fact]\n>    public void Rounds()\n>    {\n>        Go();\n>    }\n }',
  ],
  [
    'B::test_a',
    ' class A:\n     def test_a(self):\n         pass\n class B:\n>    def test_a(self):\n>        go("""\n>text\n>""")\n>        go()\n     def test_b(self):',
  ],
  ['Tax rounds', " describe Tax do\n>  it 'rounds' do\n>    go\n>  end\n end"],
  ['Tax.Rounds', '>TEST(Tax, Rounds) {\n>  Go();\n>}\n TEST(Tax, Other) {}'],
])('finds %s', (name, marked) => {
  const lines = marked.split('\n');
  const start = lines.findIndex((line) => line.startsWith('>')) + 1;
  const end = lines.findLastIndex((line) => line.startsWith('>')) + 1;
  expect(
    findTest(
      lines.map((line) => line.slice(1)),
      name,
    ),
  ).toEqual([{ start, end }]);
});

test('an old test is put back, and a new one right after it stays', () => {
  const old = 'from tax import a\r\n\r\ndef test_old():\r\n    assert a() == 1\r\n';
  const withNew = (text: string) =>
    `${text.replace('import a', 'import a, b')}\r\ndef test_new():\r\n    assert b()\r\n`;
  for (const altered of [old.replace('== 1', '== 2'), old.replace('def', '@skip\r\ndef')])
    expect(restoreTests(old, withNew(altered), ['test_old'])).toBe(withNew(old));
  expect(restoreTests(old, 'from tax import a\r\n', ['test_old'])).toBe(old);
  expect(restoreRemoved('LIMIT = 1\n\nold\n', 'LIMIT = 2\n\nold\nnew\n')).toBe('LIMIT = 1\n\nold\nnew\n');
});
