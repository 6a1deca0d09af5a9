import * as vscode from 'vscode';
import { z } from 'zod';
import { callAgentTool, type ToolCall } from '../../app/agent-tools';
import { askPermissionFor } from '../ask-permission';
import type { PanelHost } from '../panel/host';
import { signalOf, withCancellableProgress } from '../progress';
import { unsavedCaveat } from '../proofs/unsaved';
import { TOOL_MESSAGES, type ToolName } from './register';

const Range = z.object({ base: z.string().catch('HEAD'), head: z.string().optional().catch(undefined) });

const askPermission = askPermissionFor(
  'An agent has asked Fixwright to prove a change. They run on a copy of your files, with your rights.',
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
  const unsaved = name === 'prove' ? await myChanges.beforeProof(project) : [];
  const onProved: ToolCall['onProved'] = (proved) =>
    myChanges.adopt(project, { ...Range.parse(input ?? {}), proved: { ...proved, runs: [], unsaved } });

  const { text, isError } = await withCancellableProgress(TOOL_MESSAGES[name], (cancelled, onActivity) => {
    const signal = AbortSignal.any([cancelled, signalOf(token)]);
    return callAgentTool(
      { project, signal, onActivity, askPermission, howToAllow, onProved },
      name,
      input,
    ).catch((error: unknown) => {
      throw signal.aborted ? new vscode.CancellationError() : error;
    });
  });
  if (isError) throw new Error(text);
  return unsaved.length > 0 ? `${text}\n${unsavedCaveat(unsaved)}` : text;
}
