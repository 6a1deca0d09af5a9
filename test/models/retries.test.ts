import { describe, expect, test, vi } from 'vitest';
import { ask, openOn, problemFrom, streamed, unhurried, WIRES } from './support';

const waited = vi.hoisted(() => []);
vi.mock('node:timers/promises', async (original) => {
  const { setTimeout } = await original();
  return { setTimeout: (milliseconds, ...rest) => (waited.push(milliseconds), setTimeout(1, ...rest)) };
});

const usage = { inputTokens: 100, outputTokens: 10 };

describe.each(WIRES)('on %s', (wire) => {
  test.each([
    [{ status: 429, text: 'Slow down', retryAfterSeconds: 7 }, '"box" is at its rate limit. Retrying in 7 s'],
    [{ status: 529, text: 'Busy' }, '"box" is overloaded. Retrying in 1 s'],
    [{ status: 502, text: 'Bad gateway' }, '"box" failed (502). Retrying in 1 s'],
    [{ text: 'One two', fault: 'Overloaded' }, '"box" is overloaded. Retrying in 1 s'],
    [{ text: 'One two', drop: true }, 'The connection to "box" was lost. Retrying in 1 s'],
    [{ reset: true }, 'The connection to "box" was lost. Retrying in 1 s'],
  ])('%j is retried, and nothing is shown or counted twice', async (fault, label) => {
    const replies = [fault, { text: 'One two three', usage }];
    const { model } = await openOn(wire, () => replies.shift());
    const { reply, shown, waits } = await streamed(model, ask());
    expect(reply).toMatchObject({ text: 'One two three', usage });
    expect(shown).toBe('One two three');
    expect(waits).toContain(label);
  });

  test.each([
    { status: 429, text: 'Spent', retryAfterSeconds: 7200 },
    { status: 429, text: 'You exceeded your current quota' },
    { status: 400, text: 'No' },
  ])('%j is reported at once', async (fault) => {
    const reply = vi.fn(() => fault);
    const { model } = await openOn(wire, reply);
    expect((await problemFrom(model.complete(ask(), unhurried))).message).toContain(fault.text);
    expect(reply).toHaveBeenCalledOnce();
  });
});

test.each([
  [503, [1000, 2000, 4000, 8000, 16_000, 30_000]],
  [500, [250, 1000]],
])('a server that keeps answering %i is given up', async (status, waits) => {
  const { model } = await openOn('ollama', () => ({ status, text: 'Still down' }));
  waited.length = 0;
  expect((await problemFrom(model.complete(ask(), unhurried))).message).toContain('Still down');
  expect(waited).toEqual(waits);
});

test('cancelling ends the wait, and nothing more is sent', async () => {
  const { model, requests } = await openOn('ollama', () => ({ status: 429, text: 'Slow down' }));
  const cancel = new AbortController();
  const onWaiting = (label) => label.includes('Retrying') && cancel.abort(new Error('cancelled'));
  await expect(model.complete(ask(), { signal: cancel.signal, onWaiting })).rejects.toThrow('cancelled');
  expect(requests).toHaveLength(1);
});
