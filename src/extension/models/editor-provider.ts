import { once } from 'node:events';
import * as vscode from 'vscode';
import { failure, problemOf } from '../../domain/problem';
import type { ChatProvider, ReplyEnd, ProviderCall, WrittenCall } from '../../models/provider';
import { capabilitiesOf, editorMessage } from './editor-messages';

const CHOOSE_MODEL = { action: 'chooseModel' } as const;
/** How Copilot ends a reply that reached its limit. */
const CUT_OFF = /response too long/i;

const nameOf = (model: vscode.LanguageModelChat) => `${model.vendor}/${model.id}`;

/** The editor tells nothing of a model's quality but whether it calls tools, and its window. */
const mostCapableFirst = (a: vscode.LanguageModelChat, b: vscode.LanguageModelChat) =>
  Number(capabilitiesOf(b).tools) - Number(capabilitiesOf(a).tools) || b.maxInputTokens - a.maxInputTokens;

function explain(model: vscode.LanguageModelChat, error: unknown): string {
  const code = error instanceof vscode.LanguageModelError ? error.code : undefined;
  if (code === 'NoPermissions')
    return `Fixwright is not allowed to use ${model.name}. Allow it under Accounts, Manage Language Model Access, or choose another model.`;
  if (code === 'Blocked') return `${model.name} is over its quota. Resume later, or choose another model.`;
  return `${model.name} did not answer: ${problemOf(error).message}`;
}

async function complete(model: vscode.LanguageModelChat, call: ProviderCall): Promise<ReplyEnd> {
  call.signal.throwIfAborted();
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = () => cancellation.cancel();
  call.signal.addEventListener('abort', cancel);
  const messages = call.messages.map((message) => editorMessage(message, call));
  const tools = call.tools?.map(({ name, description, schema }) => ({
    name,
    description,
    inputSchema: schema,
  }));
  const calls: WrittenCall[] = [];
  try {
    const justification =
      'Fixwright sends it the issue and the code that it located, to plan and write a fix.';
    const response = await model.sendRequest(messages, { justification, tools }, cancellation.token);
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelTextPart) call.onText(part.value);
      if (part instanceof vscode.LanguageModelToolCallPart)
        calls.push({ id: part.callId, name: part.name, input: JSON.stringify(part.input) });
    }
    call.signal.throwIfAborted();
    return { finish: 'stop', calls };
  } catch (error) {
    call.signal.throwIfAborted();
    if (CUT_OFF.test(problemOf(error).message)) return { finish: 'length', calls };
    throw failure(explain(model, error), CHOOSE_MODEL);
  } finally {
    call.signal.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}

/** The language models that other extensions offer. Where they run is unknown, so they count as hosted. */
export const editorProvider: ChatProvider = {
  async list(signal) {
    // Another extension answers this, and may never do so.
    const models = await Promise.race([vscode.lm.selectChatModels(), once(signal, 'abort').then(() => [])]);
    return models.toSorted(mostCapableFirst).map((model) => ({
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
      // No schema is sent, so none keeps tools out.
      facts: {
        window: model.maxInputTokens,
        hosted: true,
        toolsBesideSchema: true,
        ...capabilitiesOf(model),
      },
      complete: (call) => complete(model, call),
    };
  },
};
