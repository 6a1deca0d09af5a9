import { SHOP } from './project';

export const HEADER =
  "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { cartTotal } from '../src/cart.js';\n";
export const check = (name, items, total) =>
  `\ntest('${name}', () => {\n  assert.equal(cartTotal(${items}), ${total});\n});\n`;
export const newFile = (name, text) => `${name}\n\`\`\`\n${text}\`\`\`\n`;

/** The tester's reply for the cart's issue. */
export const quantityTest = (total = 6) =>
  newFile('test/quantity.test.js', HEADER + check('counts quantities', '[{ price: 2, quantity: 3 }]', total));

export const TESTED_SHOP = {
  ...SHOP,
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'test/cart.test.js': HEADER + check('adds up', '[{ price: 2, quantity: 1 }]', 2),
};
