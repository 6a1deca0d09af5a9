/** @module-tag slow */
import { test } from 'vitest';
import { useTool } from '../support';
import { branches, checkStrengthOf } from './languages';

test.skipIf(!useTool('python'))('Python', () =>
  checkStrengthOf({
    files: { 'pytest.ini': '[pytest]\npythonpath = .\n' },
    source: 'fee.py',
    line: 2,
    code: (isFixed) =>
      `def fee(total):\n${isFixed ? '    if total > 100:\n        return 0\n\n    if total < 0:\n        return 9\n' : ''}    return 5\n`,
    testFile: 'test_fee.py',
    test: (cases) =>
      `from fee import fee\n${cases.map(([total, fee]) => `\n\ndef test_${total}():\n    assert fee(${total}) == ${fee}\n`).join('')}`,
  }),
);

test.skipIf(!useTool('go'))('Go', { timeout: 300_000 }, () =>
  checkStrengthOf({
    files: { 'api/go.mod': 'module example.invalid/shop\n\ngo 1.20\n' },
    source: 'api/fees/fee.go',
    line: 4,
    code: (isFixed) =>
      `package fees\n\nfunc Fee(total int) int {\n${branches(isFixed, String)}  return 5\n}\n`,
    testFile: 'api/fees/fee_test.go',
    test: (cases) =>
      `package fees\n\nimport "testing"\n${cases.map(([total, fee]) => `\nfunc TestFee${total}(t *testing.T) {\n  if Fee(${total}) != ${fee} {\n    t.Error("wrong")\n  }\n}\n`).join('')}`,
  }),
);
