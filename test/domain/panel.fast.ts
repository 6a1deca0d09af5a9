import { expect, test, vi } from 'vitest';
import { answer } from '../../src/protocol/panel';
import { failure } from '../../src/domain/problem';

test('a handler gets checked parameters, without what the map does not name', async () => {
  const open = vi.fn();
  expect(await answer({ open }, 'open', { path: 'a.ts', start: 3, command: 'x' })).toEqual({});
  expect(open.mock.calls).toEqual([[{ path: 'a.ts', start: 3 }]]);
});

test.each([
  ['open', { path: 7 }],
  ['open', undefined],
  ['act', { type: 'replan', instruction: '  ' }],
  ['act', { type: 'merge' }],
  ['constructor', {}],
  [undefined, {}],
  ['submit', { text: 'a method of another screen', priority: 'low', hints: [] }],
])('%s with %j is refused before any handler runs', async (method, parameters) => {
  const handler = vi.fn();
  const reply = await answer({ open: handler, act: handler }, method, parameters);
  expect(reply.problem?.kind).toBe('input');
  expect(handler).not.toHaveBeenCalled();
});

test("a handler's problem comes back with its remedy", async () => {
  const error = failure('The key was refused.', { action: 'setKey', provider: 'anthropic' });
  const reply = await answer({ act: () => Promise.reject(error) }, 'act', { type: 'resume' });
  expect(reply).toEqual({ problem: error.problem });
});
