import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { problemOf } from '../../src/domain/problem';
import { Settings } from '../../src/domain/settings';
import { Models } from '../../src/models/models';
import { startModelServer, type StandInOptions } from '../support/model-server';

export const KEY = 'sk-made-up-0123456789';

export const newFolder = () => mkdtempSync(path.join(process.env.FIXWRIGHT_TEST_SCRATCH, 'models-'));

export function modelsWith({ settings = {}, key = KEY, home = newFolder(), editor = undefined } = {}) {
  const models = new Models({
    home,
    editor,
    settings: () => Settings.parse(settings),
    secret: async (provider) => (provider === 'box' ? key : undefined),
  });
  onTestFinished(() => models.close());
  return models;
}

/** A stand-in server of one kind, known to the models as `box`. */
export async function standIn(kind: string, options: StandInOptions, host = {}) {
  const server = await startModelServer(options);
  onTestFinished(() => server.close());
  const settings = { ...host.settings, servers: [{ name: 'box', kind, url: server.url }] };
  return { server, models: modelsWith({ ...host, settings }) };
}

export const ask = (text = 'Hello', more = {}) => ({
  messages: [{ role: 'user', text }],
  maxTokens: 200,
  ...more,
});

export const unhurried = { signal: new AbortController().signal };

export const problemFrom = (work: Promise<unknown>) =>
  work.then(() => Promise.reject(new Error('Expected a problem.')), problemOf);

export const quietly = { ...unhurried, onProgress: () => undefined };

export const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, at) => sum + value * b[at], 0);
