import os from 'node:os';
import * as vscode from 'vscode';
import { agentChoices, modelsWithKey } from '../../app/setup/model-choices';
import { SOURCE_ICONS, type ModelChoice } from '../../domain/catalog';
import { splitModelName, type ModelName } from '../../domain/model';
import { failure, problemOf } from '../../domain/problem';
import type { Models } from '../../models/models';
import { validSettings } from '../settings';
import { inert } from '../text';
import { downloadIfAllowed } from './download';
import type { Keys } from './keys';

export const itemOf = ({ source, label, description, detail }: ModelChoice): vscode.QuickPickItem => ({
  label: `$(${SOURCE_ICONS[source]}) ${inert(label)}`,
  description: inert(description),
  detail: inert(detail),
});

/** Runs a command in a terminal, where the user sees its output, until it ends. */
async function runAsTask(name: string, command: string): Promise<void> {
  // Not in the repository, whose .npmrc could name another registry.
  const execution = new vscode.ShellExecution(command, { cwd: os.homedir() });
  const task = new vscode.Task({ type: 'shell' }, vscode.TaskScope.Workspace, name, 'Fixwright', execution);
  const running = await vscode.tasks.executeTask(task);
  await new Promise<void>((resolve) => {
    const listener = vscode.tasks.onDidEndTask((ended) => {
      if (ended.execution !== running) return;
      listener.dispose();
      resolve();
    });
  });
}

async function installAdapter({ id, label }: ModelChoice, command: string): Promise<boolean> {
  const isAllowed = await vscode.window.showInformationMessage(
    `Install the adapter for ${label}?`,
    { modal: true, detail: `Fixwright talks to ${label} through it. This runs in a terminal:\n\n${command}` },
    'Install',
  );
  if (!isAllowed) return false;
  await runAsTask(`Install the adapter for ${label}`, command);
  const agents = await agentChoices({ settings: validSettings });
  if (agents.some((agent) => agent.id === id && !agent.install)) return true;
  throw failure(
    `The adapter for ${label} is still not on the PATH. See the terminal for the cause, then run "${command}" yourself.`,
  );
}

async function pickWithKey(models: Models, keys: Keys, provider: string): Promise<ModelName | undefined> {
  await keys.allowFromEnvironment(provider);
  const listed = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Listing models' },
    () => modelsWithKey({ models, settings: validSettings }, provider),
  );
  const items = listed.map(({ name, detail }) => ({
    label: inert(splitModelName(name).name),
    description: detail && inert(detail),
    name,
  }));
  const options = { placeHolder: 'Choose a model', matchOnDescription: true, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options))?.name;
}

async function downloadDefault(models: Models): Promise<ModelName | undefined> {
  const { model, offer } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Finding a model that suits this machine' },
    async () => {
      const model = await models.builtInDefault();
      const offer = await models.offer(model).catch((error: unknown) => {
        // If the hub cannot be reached, a server of the user's own may still work.
        throw failure(problemOf(error).message, { action: 'chooseModel' });
      });
      return { model, offer };
    },
  );
  if (!offer) return model;
  return (await downloadIfAllowed(models, offer)) ? offer.name : undefined;
}

/** Does what the choice still needs, and returns its model. Undefined if the user backed out. */
export async function modelOf(
  choice: ModelChoice,
  models: Models,
  keys: Keys,
): Promise<ModelName | undefined> {
  if (choice.source === 'download') return downloadDefault(models);
  if (choice.source === 'key') return pickWithKey(models, keys, choice.id);
  return !choice.install || (await installAdapter(choice, choice.install)) ? choice.id : undefined;
}
