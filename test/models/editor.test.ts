import { expect, test, vi } from 'vitest';
import { editorProvider } from '../../src/extension/models/editor-provider';
import { editorProxy } from '../../src/extension/models/proxy';
import { ask, modelsWith, TOOLS, turnAfter, unhurried } from './support';

const editor = vi.hoisted(() => {
  const classWith = (...fields) =>
    class {
      constructor(...values) {
        for (const [index, field] of fields.entries()) this[field] = values[index];
      }
    };
  return {
    LanguageModelTextPart: classWith('value'),
    LanguageModelToolCallPart: classWith('callId', 'name', 'input'),
    LanguageModelToolResultPart: classWith('callId', 'content'),
    LanguageModelDataPart: { image: (data, mimeType) => ({ text: data.toString(), mimeType }) },
    LanguageModelChatMessage: { User: (user) => ({ user }), Assistant: (assistant) => ({ assistant }) },
    CancellationTokenSource: class {
      dispose() {}
    },
    lm: { selectChatModels: vi.fn() },
    workspace: { getConfiguration: vi.fn() },
  };
});
vi.mock('vscode', () => editor);

async function open(stream, capabilities = undefined) {
  const sendRequest = vi.fn(async () => ({ stream: stream() }));
  editor.lm.selectChatModels.mockResolvedValue([
    { vendor: 'a', id: 'b', maxInputTokens: 64_000, capabilities, sendRequest },
  ]);
  return { sendRequest, model: await modelsWith({ editor: editorProvider }).open('editor:a/b') };
}

test("the editor's models get tools, results and images", async () => {
  const parts = [new editor.LanguageModelToolCallPart('1', 'read', { path: 'a' }), { other: 'part' }];
  const { model, sendRequest } = await open(() => parts, { supportsImageToText: true });
  expect(model.profile).toMatchObject({ tools: 'native', images: true });
  const first = ask('Fix it', { tools: TOOLS, images: [{ mediaType: 'image/png', data: btoa('picture') }] });
  const reply = await model.complete(first, unhurried);
  await model.complete(turnAfter(first, reply), unhurried);
  const [messages, { tools }] = sendRequest.mock.lastCall;
  const callId = reply.calls[0].id;
  expect(tools.map(({ name }) => name)).toEqual(['read', 'edit', 'test']);
  expect(messages).toEqual([
    { user: [{ value: 'Fix it' }, { text: 'picture', mimeType: 'image/png' }] },
    { assistant: [{ callId, name: 'read', input: { path: 'a' } }] },
    { user: [{ callId, content: [{ value: 'result of read' }] }] },
  ]);
});

test('one that says it has no tool calls gets them as text', async () => {
  expect((await open(() => [], { supportsToolCalling: false })).model.profile.tools).toBe('text');
});

test('"Response too long." is a reply that was cut off', async () => {
  const { model } = await open(function* () {
    yield new editor.LanguageModelTextPart('Half');
    throw new Error('Response too long.');
  });
  expect(await model.complete(ask(), unhurried)).toMatchObject({ text: 'Half', finish: 'length' });
});

test.each([
  [
    { proxy: 'proxy:8080', noProxy: ['a', 'b'] },
    { url: 'http://proxy:8080', exceptions: 'a,b' },
  ],
  [{ proxy: '', noProxy: [] }, {}],
  [{ proxy: 'http://proxy', proxySupport: 'off' }, {}],
])("the editor's settings %j give the proxy %j", (settings, proxy) => {
  editor.workspace.getConfiguration.mockReturnValue(new Map(Object.entries(settings)));
  expect(editorProxy()).toEqual(proxy);
});
