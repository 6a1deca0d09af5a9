// Offers the stand-in server to the editor as one of its own language models.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const vscode = require('vscode');

const model = {
  id: 'relay',
  name: 'Relay',
  family: 'relay',
  version: '1',
  maxInputTokens: 8192,
  maxOutputTokens: 2048,
  capabilities: {},
};

exports.activate = () =>
  vscode.lm.registerLanguageModelChatProvider('test', {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, given, _options, progress) {
      const messages = given.map(({ content }, index) => ({
        role: index === 0 ? 'system' : 'user',
        content: content.map((part) => part.value).join(''),
      }));
      const body = JSON.stringify({ model: 'relayed', messages });
      const response = await fetch(`${process.env.STAND_IN_URL}/api/chat`, { method: 'POST', body });
      for (const line of (await response.text()).trim().split('\n'))
        progress.report(new vscode.LanguageModelTextPart(JSON.parse(line).message.content));
    },
  });
