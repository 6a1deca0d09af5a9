import { expect, test } from 'vitest';
import { draftFromText } from '../../src/domain/issues/issue';

test.each([
  ['\r\n\r\n# Crash on save\r\n\r\n    save()\r\n', { title: 'Crash on save', body: '    save()' }],
  ['target is wrong, fix it', { title: 'target is wrong, fix it', body: '' }],
  ['<!-- Template -->\nIt crashes', { title: 'It crashes', body: '<!-- Template -->\nIt crashes' }],
  ['a'.repeat(300), { title: 'a'.repeat(80), body: 'a'.repeat(300) }],
])('reads %j as a title and a body', (text, draft) => {
  expect(draftFromText(text)).toEqual(draft);
});
