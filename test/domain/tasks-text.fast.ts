import { expect, test } from 'vitest';
import { describeFinished, isTooLarge } from '../../src/domain/stack/stack';
import { readTasks } from '../../src/domain/stack/tasks-text';

const CLEAN = 'Add a price\n\nIn cents.\n---\npause: Create the API key\n---\nCharge the card\n';
const ENTRIES = [
  { kind: 'task', text: 'Add a price\n\nIn cents.' },
  { kind: 'pause', text: 'Create the API key' },
  { kind: 'task', text: 'Charge the card' },
];

test.each([
  ['nothing unusual', CLEAN],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['spaces at the ends of lines', CLEAN.replaceAll('\n', ' \u00a0\n')],
  ['longer rules', CLEAN.replaceAll('---', '\n  ----------\n')],
  ['dashes from a word processor', CLEAN.replaceAll('---', '—')],
  ['empty sections', `---\n${CLEAN}---\n\n---\n`],
  ['a pause in brackets', CLEAN.replace('pause:', '[PAUSE]')],
  ['a pause as a heading', CLEAN.replace('pause: ', '## Pause\n')],
])('a list with %s gives the same tasks', (_, text) => {
  expect(readTasks(text)).toEqual({ entries: ENTRIES });
});

test('a lone heading names the stack, unless the tasks are headings too', () => {
  expect(readTasks(`# Billing\n---\n${CLEAN}`)).toEqual({ name: 'Billing', entries: ENTRIES });
  expect(readTasks('# One\n---\n# Two').entries).toHaveLength(2);
});

test('code, patches and tasks about pausing are left whole', () => {
  const task = 'Pause the plan when a card fails\n````yaml\n---\n```\n---\n````\n--- a/file\n```x``` too';
  expect(readTasks(`${task}\n---\nNext`).entries).toEqual([
    { kind: 'task', text: task },
    { kind: 'task', text: 'Next' },
  ]);
});

test('what cannot be read says why', () => {
  expect(() => readTasks('One\n```js\nx\n---\nTwo')).toThrow('starts on line 2');
  expect(() => readTasks(' \n---\n')).toThrow('no task');
  expect(() => readTasks('x\n---\n'.repeat(51))).toThrow('51 tasks');
  expect(() => readTasks('x'.repeat(1_000_001))).toThrow('longer than');
});

test('a lock file does not make a diff too large', () => {
  const changed = (path: string, added: number) => ({ path, added, removed: 0 });
  expect(
    isTooLarge([changed('web/package-lock.json', 9000), changed('Cargo.lock', 900), changed('a.js', 400)]),
  ).toBe(false);
  expect(isTooLarge([changed('src/lock.js', 401)])).toBe(true);
  expect(isTooLarge(Array.from({ length: 16 }, (_, index) => changed(`${index}.js`, 1)))).toBe(true);
});

test('a pause is not counted as a task', () => {
  expect(describeFinished(readTasks('A\n---\nPause\n---\nB\n---\nC').entries)).toBe(
    'All 3 tasks have finished.',
  );
});
