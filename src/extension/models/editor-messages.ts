import * as vscode from 'vscode';
import { z } from 'zod';
import type { Image, Message } from '../../domain/conversation';
import { argumentsOf, imagesOf } from '../../models/history';
import type { ProviderCall } from '../../models/provider';

/** The editor has these from 1.106 on, so the types of the oldest that is supported lack them. */
const { LanguageModelDataPart: DataPart } = vscode as {
  LanguageModelDataPart?: { image(data: Uint8Array, mediaType: string): vscode.LanguageModelTextPart };
};
const Capable = z.object({
  capabilities: z.object({ supportsToolCalling: z.boolean(), supportsImageToText: z.boolean() }).partial(),
});

export function capabilitiesOf(model: vscode.LanguageModelChat) {
  const { supportsToolCalling = true, supportsImageToText = false } =
    Capable.safeParse(model).data?.capabilities ?? {};
  return { tools: supportsToolCalling, images: supportsImageToText && !!DataPart };
}

const imageParts = ({ data, mediaType }: Image) =>
  DataPart?.image(Buffer.from(data, 'base64'), mediaType) ?? [];

/** The editor has no system role, and takes a tool's result from the user. */
export function editorMessage(message: Message, call: ProviderCall): vscode.LanguageModelChatMessage {
  const text = new vscode.LanguageModelTextPart(message.text);
  if (message.role === 'tool')
    return vscode.LanguageModelChatMessage.User([
      new vscode.LanguageModelToolResultPart(message.callId, [text]),
    ]);
  if (message.role !== 'assistant')
    return vscode.LanguageModelChatMessage.User([text, ...imagesOf(message, call).flatMap(imageParts)]);
  const calls = (message.calls ?? []).map(
    ({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, argumentsOf(input)),
  );
  return vscode.LanguageModelChatMessage.Assistant(
    message.text || calls.length === 0 ? [text, ...calls] : calls,
  );
}
