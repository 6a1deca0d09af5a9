import { expect, test } from 'vitest';
import { shorten } from '../../src/domain/text';
import { asMarkdown, inert } from '../../src/extension/text';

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

test.each([
  ['[Open](command:x) <b>\n# $(flame)', String.raw`\[Open\]\(command\:x\) \<b\> \# \$\(flame\)`],
  ['if `a > b` holds', 'if `a > b` holds'],
  ['`a``![](x)`', '\\`a\\`\\`\\!\\[\\]\\(x\\)\\`'],
  ['\\`[a](b)`', '\\\\`[a](b)`'],
])('in the chat, %j makes no link, image or heading', (text, markdown) => {
  expect(asMarkdown(text)).toBe(markdown);
});
