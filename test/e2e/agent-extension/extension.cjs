// Calls language model tools as another agent does, and gives the chat the participant and model that it needs to open.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const vscode = require('vscode');

const model = {
  id: 'silent',
  name: 'Silent',
  family: 'silent',
  version: '1',
  maxInputTokens: 8192,
  maxOutputTokens: 2048,
  capabilities: { toolCalling: true },
  isDefault: true,
  isUserSelectable: true,
};

exports.activate = () => {
  const log = vscode.window.createOutputChannel('Agent', { log: true });
  vscode.commands.registerCommand('test.callTool', async () => {
    const [name, input] = JSON.parse(await vscode.window.showInputBox({ prompt: 'Name and input' }));
    const answer = await vscode.lm.invokeTool(name, { input }).then(
      ({ content }) => ({ text: content.map(({ value }) => value).join('') }),
      ({ message }) => ({ error: message }),
    );
    log.info(JSON.stringify(answer));
  });
  vscode.chat.createChatParticipant('test.default', () => ({}));
  vscode.lm.registerLanguageModelChatProvider('copilot', {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: async () => 1,
    provideLanguageModelChatResponse: () => Promise.reject(new Error('This model is not to be asked.')),
  });
};
