import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addItem, cartTotal } from '../src/cart.js';

test('an empty cart costs nothing', () => {
  assert.equal(cartTotal([]), 0);
});

test('prices add up', () => {
  assert.equal(cartTotal(addItem(addItem([], 'pen', 200), 'ink', 350)), 550);
});
