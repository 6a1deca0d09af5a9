import { expect, test } from 'vitest';
import { shapeOf } from '../../src/checks/proof/failures';

test('a failure is the same at another address, and not with other words', () => {
  const shape = shapeOf('assert <Cart object at 0x7f3a9c> == 12');
  expect(shapeOf('assert <Cart object at 0x7FBEE0> == 7')).toBe(shape);
  expect(shapeOf('assert <Bill object at 0x7f3a9c> == 12')).not.toBe(shape);
});
