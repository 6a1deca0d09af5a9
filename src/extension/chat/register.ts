// The entry bundle holds this file, so it imports only the editor.
import * as vscode from 'vscode';

/** Each is `fixwright_NAME` in the manifest. The values say what a call is doing. */
export const TOOL_MESSAGES = {
  locate: 'Locating the code',
  impact: 'Finding callers and tests',
  prove: 'Proving the change',
};
export type ToolName = keyof typeof TOOL_MESSAGES;

export interface Chat {
  callTool(name: ToolName, input: unknown, token: vscode.CancellationToken): Promise<string>;
  answer(
    request: vscode.ChatRequest,
    stream: vscode.ChatResponseStream,
    token: vscode.CancellationToken,
  ): Promise<vscode.ChatResult>;
}

/** The editor looks for these as soon as activation returns, so they are registered at once and wait for `chat`. */
export function registerChat(
  { subscriptions, extensionUri }: vscode.ExtensionContext,
  chat: () => Promise<Chat>,
): void {
  // Some editors that are built on VS Code lack these.
  const { lm, chat: chatApi } = vscode as {
    lm?: Partial<typeof vscode.lm>;
    chat?: Partial<typeof vscode.chat>;
  };
  for (const name of Object.keys(TOOL_MESSAGES) as ToolName[]) {
    const tool = lm?.registerTool?.(`fixwright_${name}`, {
      prepareInvocation: () => ({ invocationMessage: TOOL_MESSAGES[name] }),
      async invoke({ input }, token) {
        const text = await (await chat()).callTool(name, input, token);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    });
    if (tool) subscriptions.push(tool);
  }
  const participant = chatApi?.createChatParticipant?.(
    'fixwright.chat',
    async (request, _history, stream, token) => (await chat()).answer(request, stream, token),
  );
  if (!participant) return;
  participant.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
  subscriptions.push(participant);
}
