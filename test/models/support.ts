import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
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

export const WIRES = ['ollama', 'completions', 'responses', 'anthropic'];

const ONLY_RESPONSES = 'This model is only supported in v1/responses and not in v1/chat/completions.';

/** A model on one of the wires. */
export async function openOn(wire: string, reply, { name = 'stand-in', settings = {}, ...facts } = {}) {
  const answer = (request) =>
    wire === 'responses' && request.route !== '/v1/responses'
      ? { status: 404, text: ONLY_RESPONSES }
      : reply(request);
  const kind = wire === 'ollama' || wire === 'anthropic' ? wire : 'openai';
  const { server, models } = await standIn(kind, { models: { [name]: facts }, reply: answer }, { settings });
  return { requests: server.requests, model: await models.open(`box:${name}`) };
}

const tool = (name, description, shape) => ({ name, description, schema: z.toJSONSchema(z.object(shape)) });
export const TOOLS = [
  tool('read', 'Reads a file', { path: z.string().regex(/\w/), start: z.int().optional() }),
  tool('edit', 'Changes a file', { new: z.string(), all: z.boolean().optional() }),
  tool('test', 'Runs the tests', {}),
];

/** The request that follows a reply, with a result for each of its calls. */
export const turnAfter = (request, { text, calls, reasoning }) => ({
  ...request,
  messages: [
    ...request.messages,
    { role: 'assistant', text, calls, reasoning },
    ...calls.map(({ id, name }) => ({ role: 'tool', text: `result of ${name}`, callId: id, name })),
  ],
});

/** A reply, with what the user saw of it. */
export async function streamed(model, request) {
  const [pieces, waits] = [[], []];
  const listeners = { onText: (piece) => pieces.push(piece), onWaiting: (label) => waits.push(label) };
  const reply = await model.complete(request, { ...unhurried, ...listeners });
  return { reply, shown: pieces.join(''), waits };
}
