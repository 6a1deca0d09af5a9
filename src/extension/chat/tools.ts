import * as vscode from 'vscode';
import { callAgentTool, type ToolContext } from '../../app/agent-tools';
import { askPermissionFor } from '../ask-permission';
import type { PanelHost } from '../panel/host';
import { signalOf, withCancellableProgress } from '../progress';
import { TOOL_MESSAGES, type ToolName } from './register';

const askPermission = askPermissionFor(
  'An agent has asked Fixwright to prove a change. They run on a copy of your files, with your permissions.',
);
const howToAllow = () =>
  'The user can allow them when they run "Fixwright: Prove My Changes". Do not ask again unless they say so.';

/** Answers a language model's call. What the model should correct is thrown, as the editor expects. */
export async function callEditorTool(
  { projects, myChanges }: PanelHost,
  name: ToolName,
  input: unknown,
  token: vscode.CancellationToken,
): Promise<string> {
  const project = await projects.pick();
  if (!project) throw new vscode.CancellationError();
  const proveChange: ToolContext['proveChange'] = (...request) => myChanges.proveForAgent(...request);

  const { text, isError } = await withCancellableProgress(TOOL_MESSAGES[name], (cancelled, onActivity) => {
    const signal = AbortSignal.any([cancelled, signalOf(token)]);
    return callAgentTool(
      { project, signal, onActivity, askPermission, howToAllow, proveChange },
      name,
      input,
    ).catch((error: unknown) => {
      throw signal.aborted ? new vscode.CancellationError() : error;
    });
  });
  if (isError) throw new Error(text);
  return text;
}
