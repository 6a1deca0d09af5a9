import { expect, test, vi } from 'vitest';
import * as vscode from 'vscode';
import { failure } from '../../src/domain/problem';
import { guarded } from '../../src/extension/guard';

const shown = vi.hoisted((): string[] => []);
vi.mock('vscode', () => ({
  window: {
    showErrorMessage: vi.fn(async (message: string, button: string) => (shown.push(message), button)),
  },
}));

test('a command with two problems shows each once, and runs when both are mended', async () => {
  const problems = [
    failure('The server is down.', { action: 'startServer', provider: 'office' }),
    failure('It needs a key.', { action: 'setKey', provider: 'office' }),
  ];
  const done = Promise.withResolvers<void>();
  const guard = guarded({ apply: async () => ({}) }, { error() {} });
  await guard(() => {
    if (problems.length > 0) throw problems.shift();
    done.resolve();
  });
  await done.promise;
  expect(shown).toEqual(['The server is down.', 'It needs a key.']);
});

test('a message that a closing window refuses is not tried again', async () => {
  const show = vi.mocked(vscode.window.showErrorMessage).mockClear();
  show.mockRejectedValueOnce(new Error('Canceled'));
  await guarded({}, { error() {} })(() => Promise.reject(new Error('Canceled')));
  await new Promise(setImmediate);
  expect(show).toHaveBeenCalledOnce();
});
