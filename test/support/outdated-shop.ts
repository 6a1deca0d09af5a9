import { CART_FIX, CART_ISSUE, openTestProject } from './project';
import { edit, task } from './script';
import { check, HEADER, quantityTest, TESTED_SHOP } from './tested-shop';

const OLD_ASSERTION = '  assert.equal(cartTotal([{ price: 5, quantity: 2 }]), 5);';
export const NEW_ASSERTION = OLD_ASSERTION.replace('5);', '10);');
export const OLD_TEST = check('charges a line once', '[{ price: 5, quantity: 2 }]', 5);
const others = (from: number) =>
  Array.from({ length: 60 }, (_, n) => check(`price ${from + n}`, `[{ price: ${n}, quantity: 1 }]`, n)).join(
    '',
  );

/** Deep in a long file, a test demands the behaviour that the cart's issue calls wrong. */
export const OLD_TESTS = HEADER + others(0) + OLD_TEST + others(60);
export const REASON = 'It expects the quantity to be ignored.';
export const CLAIM = `OUTDATED TEST: charges a line once | ${REASON}\n\n`;
export const REWRITE = edit('test/cart.test.js', OLD_ASSERTION, NEW_ASSERTION);

/** By default the coder makes the right fix, and in the next round rewrites the test that it broke. */
export async function openOutdatedShop({ answers = {}, files = {}, ...more } = {}) {
  const opened = await openTestProject({
    files: { ...TESTED_SHOP, 'test/cart.test.js': OLD_TESTS, ...files },
    answers: {
      plan: { tasks: [task('Multiply', { 'src/cart.js': ['cartTotal'] })] },
      test: quantityTest(),
      code: [CART_FIX, CLAIM + REWRITE],
      ...answers,
    },
    ...more,
  });
  const finished = async (request = {}) =>
    opened.act(await opened.approved(CART_ISSUE, request), { type: 'allowCommands', allow: 'job' });
  const textOf = ({ job }, path: string) => `${opened.repository.git('show', `${job.work.head}:${path}`)}\n`;
  return { ...opened, finished, textOf };
}
