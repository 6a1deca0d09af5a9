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
  capabilities: { toolCalling: true },
};

const textOf = (parts) => parts.map((part) => part.value ?? '').join('');

function messageOf({ role, content }, index) {
  const result = content.find((part) => part instanceof vscode.LanguageModelToolResultPart);
  if (result) return { role: 'tool', content: textOf(result.content) };
  if (role !== vscode.LanguageModelChatMessageRole.Assistant)
    return { role: index === 0 ? 'system' : 'user', content: textOf(content) };
  const calls = content.filter((part) => part instanceof vscode.LanguageModelToolCallPart);
  const tool_calls = calls.map(({ name, input }) => ({ function: { name, arguments: input } }));
  return { role: 'assistant', content: textOf(content), tool_calls };
}

exports.activate = () =>
  vscode.lm.registerLanguageModelChatProvider('test', {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, given, { tools }, progress) {
      const body = JSON.stringify({ model: 'relayed', messages: given.map(messageOf), tools });
      const response = await fetch(`${process.env.STAND_IN_URL}/api/chat`, { method: 'POST', body });
      for (const line of (await response.text()).trim().split('\n')) {
        const { content, tool_calls = [] } = JSON.parse(line).message;
        progress.report(new vscode.LanguageModelTextPart(content));
        for (const { function: called } of tool_calls)
          progress.report(new vscode.LanguageModelToolCallPart('call', called.name, called.arguments));
      }
    },
  });
