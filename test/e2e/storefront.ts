import path from 'node:path';
import { makeRepository, scratchFolder } from '../support/repository';
import { edit, task } from '../support/script';

export const ADDS = '    total += item.price;';
export const MULTIPLIES = '    total += item.price * item.quantity;';
export const CART = `/** What the items cost together, in cents. */
export function cartTotal(items) {
  let total = 0;
  for (const item of items) {
${ADDS}
  }
  return total;
}

export function addItem(items, product, quantity = 1) {
  const others = items.filter(({ id }) => id !== product.id);
  return [...others, { ...product, quantity }];
}

export function removeItem(items, productId) {
  return items.filter(({ id }) => id !== productId);
}

export function isEmpty(items) {
  return items.length === 0;
}
`;
export const caller = (name: string, value: string) =>
  `import { cartTotal } from './cart.js';\n\nexport function ${name}(items) {\n  return ${value};\n}\n`;
export const testFile = (
  name: string,
  items: string,
  total: number,
) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cartTotal } from '../src/cart.js';

test('${name}', () => {
  assert.equal(cartTotal(${items}), ${total});
});
`;
export const REPRODUCTION = 'charges for every unit of an item';

export const makeStorefront = () =>
  makeRepository(
    {
      'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
      'src/cart.js': CART,
      'src/checkout.js': caller('amountDue', 'Math.round(cartTotal(items) * 1.2)'),
      'src/receipt.js': caller('totalLine', '`Total: ${cartTotal(items) / 100}`'),
      'src/shipping.js': caller('shippingCost', 'cartTotal(items) >= 5000 ? 0 : 495'),
      'test/cart.test.js': testFile('adds up the prices', '[{ price: 450, quantity: 1 }]', 450),
    },
    { root: path.join(scratchFolder(), 'storefront') },
  );

/** What the scripted model says to fix the cart's total. */
export const ANSWERS = {
  summarise: { summary: 'The cart total ignores quantities.', keywords: ['cartTotal', 'quantity'] },
  diagnose: { problem: '`cartTotal` adds each price once, whatever the quantity.' },
  plan: {
    summary: 'Multiply each price by its quantity.',
    tasks: [task('Multiply by the quantity', { 'src/cart.js': ['cartTotal'] })],
  },
  test: `test/quantity.test.js\n\`\`\`\n${testFile(REPRODUCTION, '[{ price: 450, quantity: 3 }]', 1350)}\`\`\`\n`,
  code: edit('src/cart.js', ADDS, MULTIPLIES),
  review: { summary: 'Each price is now multiplied by its quantity, as the plan says.' },
};
