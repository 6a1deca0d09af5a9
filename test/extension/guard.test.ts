import { expect, test, vi } from 'vitest';
import { failure } from '../../src/domain/problem';
import { guarded } from '../../src/extension/guard';

const shown = vi.hoisted((): string[] => []);
vi.mock('vscode', () => ({
  window: { showErrorMessage: async (message: string, button: string) => (shown.push(message), button) },
}));

test('a command with two problems shows each once, and runs when both are mended', async () => {
  const problems = [
    failure('The server is down.', { action: 'startServer', provider: 'office' }),
    failure('It needs a key.', { action: 'setKey', provider: 'office' }),
  ];
  const done = Promise.withResolvers<void>();
  const guard = guarded({ mend: async () => ({}) }, { error() {} });
  await guard(() => {
    if (problems.length > 0) throw problems.shift();
    done.resolve();
  });
  await done.promise;
  expect(shown).toEqual(['The server is down.', 'It needs a key.']);
});
