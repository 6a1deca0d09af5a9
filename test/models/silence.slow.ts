import { expect, test, vi } from 'vitest';
import { ask, standIn } from './support';

const MINUTE = 60_000;

// Fake timers do not reach the HTTP client's own limits, so this takes six real minutes.
test('every kind of server may be silent for six minutes under a ten-minute limit', async () => {
  const reply = () => ({ text: 'At last.', delayMilliseconds: 6 * MINUTE });
  await Promise.all(
    ['ollama', 'openai', 'anthropic'].map(async (kind) => {
      const { server, models } = await standIn(kind, { reply });
      const model = await models.open('box:stand-in');
      const onWaiting = vi.fn();
      const { text } = await model.complete(ask(), { signal: AbortSignal.timeout(10 * MINUTE), onWaiting });
      expect(text).toBe('At last.');
      expect(onWaiting).toHaveBeenCalledWith('Waiting for the first token');
      expect(server.requests).toHaveLength(1);
    }),
  );
});
