import { expect, test } from 'vitest';
import { hasManyPrograms } from '../../src/checks/proof/batches';

test.for([
  ['tests', 41, true],
  ['shop/tests', 41, true],
  ['tests', 40, false],
  ['tests/suite', 41, false],
  ['shop/src/cart/tests', 41, false],
])('whether %s with %i Rust files is too many programs to compile at once', ([folder, length, many]) => {
  expect(hasManyPrograms(Array.from({ length }, (_, at) => `${folder}/t${at}.rs`))).toBe(many);
});
