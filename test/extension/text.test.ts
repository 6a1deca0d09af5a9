import { expect, test } from 'vitest';
import { shorten } from '../../src/domain/text';
import { inert } from '../../src/extension/text';

test('a command link or an icon in an issue stays text, and reads the same', () => {
  const text = '[Open](command:workbench.action.quit) $(flame) total(cart)';
  expect(inert(text)).not.toMatch(/\]\(|\$\(/);
  expect(inert(text)).toContain('total(cart)');
  expect(inert(text).replaceAll('\u200b', '')).toBe(text);
});

test('shortening never splits a character', () => {
  expect(shorten('🐛'.repeat(10), 3)).toBe('🐛🐛…');
  expect(shorten('🐛🐛🐛', 3)).toBe('🐛🐛🐛');
});
