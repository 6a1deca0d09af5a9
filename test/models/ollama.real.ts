import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { execa } from 'execa';
import OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { responses } from '../../src/models/providers/openai-responses';
import { findTool } from '../support/tools';
import { smolFolder } from './smol';
import { ask, modelsWith, newFolder, problemFrom, TOOLS, turnAfter, unhurried } from './support';

const ollama = findTool('ollama');
// Ollama learns from the template that the model has tools, and how it writes a call.
const CHAT_TEMPLATE =
  '{{- range .Tools }}{{ .Function.Name }}\n{{ end }}' +
  '{{- range $i, $m := .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}' +
  '{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}' +
  '{{ if or (ne .Role "assistant") (gt (len (slice $.Messages $i)) 1) }}<|im_end|>\n{{ end }}' +
  '{{ if and (ne .Role "assistant") (eq (len (slice $.Messages $i)) 1) }}<|im_start|>assistant\n{{ end }}{{ end }}';

async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

describe.skipIf(!ollama)('a real Ollama server', () => {
  let url, server;
  const modelsOf = (kind, profiles = {}) =>
    modelsWith({ settings: { profiles, servers: [{ name: 'box', kind, url }] } });

  beforeAll(async () => {
    const home = newFolder();
    url = `http://127.0.0.1:${await freePort()}`;
    const env = {
      HOME: home,
      USERPROFILE: home,
      OLLAMA_MODELS: home,
      OLLAMA_HOST: url,
      OLLAMA_NO_CLOUD: '1',
    };
    server = execa(ollama, ['serve'], { env, stdio: 'ignore', reject: false });
    // One thread, because two collapse when a core is busy with something else.
    const modelfile = `FROM ${await smolFolder()}\nTEMPLATE """${CHAT_TEMPLATE}"""\nPARAMETER num_thread 1\n`;
    writeFileSync(path.join(home, 'Modelfile'), modelfile);
    await vi.waitFor(() => fetch(url), 60_000);
    await execa(ollama, ['create', 'smol', '-f', path.join(home, 'Modelfile')], { env });
  });

  afterAll(async () => {
    server?.kill();
    await server;
  });

  describe.each(['ollama', 'openai', 'anthropic'])('through the %s provider', (kind) => {
    const open = () => modelsOf(kind).open('box:smol');

    test('lists the model', async () => {
      const listing = (await modelsOf(kind).probe()).find(({ provider }) => provider === 'box');
      expect(listing.models).toMatchObject([{ name: 'box:smol:latest', use: 'chat', hosted: false }]);
    });

    test('streams a reply, counts its tokens and stops at the limit', async () => {
      const pieces = [];
      const request = ask('Write a long story about a lighthouse.', { maxTokens: 8, temperature: 0 });
      const reply = await (
        await open()
      ).complete(request, { ...unhurried, onText: (text) => pieces.push(text) });
      expect(reply).toMatchObject({ text: pieces.join(''), finish: 'length', usage: { outputTokens: 8 } });
      expect(pieces.length).toBeGreaterThan(3);
      expect(reply.usage.inputTokens).toBeGreaterThan(8);
    });

    // The server ignores a schema on Anthropic's route.
    if (kind !== 'anthropic')
      test('follows a schema whose pattern would crash the server', async () => {
        const Answer = z.object({ sky: z.enum(['blue', 'green']), sure: z.boolean() });
        const schema = z.toJSONSchema(Answer);
        schema.properties.sky.pattern = '^(?=b)\\w+$';
        const request = ask('What colour is the sky? Answer in JSON.', { schema, temperature: 0 });
        const reply = await (await open()).complete(request, unhurried);
        expect(Answer.safeParse(JSON.parse(reply.text)).error).toBeUndefined();
      });

    test('takes tools, and a history with a malformed call to an unknown one', async () => {
      const model = await modelsOf(kind, { 'box:smol': { tools: 'native' } }).open('box:smol');
      const first = ask('Hello', { tools: TOOLS, maxTokens: 2 });
      const calls = [{ id: 'a1b2c3d4e', name: 'no such', input: '{"path' }];
      const { usage } = await model.complete(turnAfter(first, { text: '', calls }), unhurried);
      // Described as text, the tools alone would take more.
      expect(usage.inputTokens).toBeLessThan(100);
      expect(usage.inputTokens).toBeGreaterThan(40);
    });

    test('explains a missing model', async () => {
      const problem = await problemFrom(modelsOf(kind).open('box:absent'));
      expect(problem.remedy.action).toBe(kind === 'ollama' ? 'installModel' : 'chooseModel');
    });

    test('cancels in mid-reply, and answers the next request', async () => {
      const model = await open();
      const cancel = new AbortController();
      const onText = () => cancel.abort(new Error('cancelled'));
      const story = ask('Write a long story.', { maxTokens: 4000 });
      await expect(model.complete(story, { signal: cancel.signal, onText })).rejects.toThrow('cancelled');
      expect((await model.complete(ask('Say hello.', { maxTokens: 4 }), unhurried)).text).toMatch(/\w/);
    });
  });

  test('the responses route takes tools and their history, and stops at the limit', async () => {
    const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'none' });
    const first = ask('Write a long story.', { tools: TOOLS, maxTokens: 2, temperature: 0 });
    const calls = [{ id: 'a1b2c3d4e', name: 'read', input: '{"path' }];
    const call = { ...turnAfter(first, { text: 'Reading.', calls }), ...unhurried, onText: vi.fn() };
    const ending = await responses(client, { model: 'smol', facts: {}, takes: () => true }, call);
    expect(ending).toMatchObject({ finish: 'length', outputTokens: 2 });
    expect(call.onText).toHaveBeenCalled();
  });

  test('the profile comes from the server, and a prompt beyond the window is refused, not cut', async () => {
    const model = await modelsOf('ollama').open('box:smol');
    expect(model.profile).toMatchObject({ window: 8192, small: true });
    const problem = await problemFrom(model.complete(ask('one two three '.repeat(3000)), unhurried));
    expect(problem.message).toContain('does not fit the window');
  });

  test('a prefill is continued up to a stop string', async () => {
    const model = await modelsOf('ollama').open('box:smol');
    const request = ask('Count to ten.', { prefill: '1, 2, 3,', stop: ['6'], temperature: 0 });
    expect(await model.complete(request, unhurried)).toMatchObject({
      text: '1, 2, 3, 4, 5, ',
      finish: 'stop',
    });
  });
});
