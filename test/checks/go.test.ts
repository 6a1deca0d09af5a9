import { describe, expect, test } from 'vitest';
import { project, useTool } from './support';

const add = (operator: string) => `package sums\n\nfunc Add(a, b int) int { return a ${operator} b }\n`;
const goTest = (body: string) => `package sums\n\nimport "testing"\n\n${body}\n`;
const SHOP = {
  'api/go.mod': 'module example.invalid/shop\n\ngo 1.20\n',
  'api/sums/add.go': add('-'),
  'api/sums/add_test.go': goTest('func TestOld(t *testing.T) { t.Error("old") }'),
};

// With an empty build cache, Go first compiles its standard library.
describe.skipIf(!useTool('go')).concurrent('go', { timeout: 300_000 }, () => {
  test('proves a fix, and blames a change that does not compile', async () => {
    const { commit, reproduce, prove } = await project(SHOP);
    const { reproduction } = await reproduce({
      'api/sums/sum_test.go': goTest(
        'func TestSum(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Error("not 3")\n\t}\n}',
      ),
    });
    expect(reproduction.tests).toMatchObject([{ path: 'api/sums/sum_test.go', name: 'TestSum' }]);
    const proveWith = (operator: string) =>
      prove(commit({ 'api/sums/add.go': add(operator) }, reproduction.commit), { reproduction });
    expect(await proveWith('+')).toMatchObject({
      result: 'proven',
      parts: { TestSum: 'reproduction', TestOld: 'already-failing' },
    });
    expect(await proveWith('+ c +')).toMatchObject({
      result: 'failed',
      failures: [{ text: expect.stringContaining('undefined: c') }],
    });
  });

  test('takes a missing name only for a feature that asks for it', { tags: 'slow' }, async () => {
    const { commit, reproduce, prove } = await project(SHOP);
    const tests = { 'api/sums/twice_test.go': goTest('func TestTwice(t *testing.T) { Twice(2) }') };
    expect((await reproduce(tests, 'Twice is wrong')).kind).toBe('broken');
    const { reproduction } = await reproduce(tests, 'Add Twice', true);
    const head = commit(
      { 'api/sums/twice.go': 'package sums\n\nfunc Twice(n int) int { return 2 * n }\n' },
      reproduction.commit,
    );
    expect(await prove(head, { reproduction })).toMatchObject({
      result: 'proven',
      parts: { TestTwice: 'reproduction' },
    });
  });
});
