import * as vscode from 'vscode';
import { failure, problemOf } from '../../domain/problem';
import type { ChatProvider, Ending, ProviderCall } from '../../models/provider';

const CHOOSE_MODEL = { action: 'chooseModel' } as const;

const nameOf = (model: vscode.LanguageModelChat) => `${model.vendor}/${model.id}`;

function explain(model: vscode.LanguageModelChat, error: unknown): string {
  const code = error instanceof vscode.LanguageModelError ? error.code : undefined;
  if (code === 'NoPermissions')
    return `Fixwright is not allowed to use ${model.name}. Allow it under Accounts, Manage Language Model Access, or choose another model.`;
  if (code === 'Blocked') return `${model.name} is over its quota. Resume later, or choose another model.`;
  return `${model.name} did not answer: ${problemOf(error).message}`;
}

async function complete(model: vscode.LanguageModelChat, call: ProviderCall): Promise<Ending> {
  call.signal.throwIfAborted();
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = () => cancellation.cancel();
  call.signal.addEventListener('abort', cancel);
  // The editor has no system role.
  const messages = call.messages.map(({ role, text }) =>
    role === 'assistant'
      ? vscode.LanguageModelChatMessage.Assistant(text)
      : vscode.LanguageModelChatMessage.User(text),
  );
  try {
    const justification =
      'Fixwright sends it the issue and the code that it located, to plan and write a fix.';
    const response = await model.sendRequest(messages, { justification }, cancellation.token);
    for await (const text of response.text) call.onText(text);
    call.signal.throwIfAborted();
    return { finish: 'stop' };
  } catch (error) {
    call.signal.throwIfAborted();
    throw failure(explain(model, error), CHOOSE_MODEL);
  } finally {
    call.signal.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}

/** The language models that other extensions offer. Where they run is unknown, so they count as hosted. */
export const editorProvider: ChatProvider = {
  async list() {
    return (await vscode.lm.selectChatModels()).map((model) => ({
      name: nameOf(model),
      use: 'chat',
      hosted: true,
      detail: model.name,
    }));
  },

  async open(name) {
    const model = (await vscode.lm.selectChatModels()).find((candidate) => nameOf(candidate) === name);
    if (!model)
      throw failure(
        `The editor has no model ${name}. Sign in to its extension, or choose another model.`,
        CHOOSE_MODEL,
      );
    return {
      facts: { window: model.maxInputTokens, hosted: true },
      complete: (call) => complete(model, call),
    };
  },
};
