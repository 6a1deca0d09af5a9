import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { badInput, problemOf } from '../../domain/problem';
import { Server } from '../../domain/settings';
import type { Models } from '../../models/models';
import { endpointOf, serversOf } from '../../models/servers';
import { findProgram } from '../../platform/find-program';
import { saveSetting, validSettings } from '../settings';
import { inert } from '../text';

const START_MILLISECONDS = 30_000;
const POLL_MILLISECONDS = 500;

/** The address in full, as it will be called. Throws a problem if it is none. */
const addressOf = (server: Server) => endpointOf(server, 'any-key').url;

function mistakeIn(server: Server): string | undefined {
  try {
    addressOf(server);
    return undefined;
  } catch (error) {
    return server.url ? inert(problemOf(error).message) : 'Type an address.';
  }
}

async function askForAddress(server: Server): Promise<boolean> {
  const url = await vscode.window.showInputBox({
    title: `Address of ${server.name}`,
    value: server.url,
    ignoreFocusOut: true,
    validateInput: (text) => mistakeIn({ ...server, url: text }),
  });
  if (!url) return false;
  const others = validSettings().servers.filter(({ name }) => name !== server.name);
  await saveSetting('servers', [...others, { ...server, url }]);
  return true;
}

export async function addServer(): Promise<void> {
  const kinds = [
    { label: 'Ollama', server: { kind: 'ollama', url: 'http://127.0.0.1:11434' } },
    {
      label: 'OpenAI-compatible',
      description: 'LM Studio, llama.cpp, vLLM, OpenRouter',
      server: { kind: 'openai', url: 'http://127.0.0.1:1234/v1' },
    },
  ] as const;
  const choice = await vscode.window.showQuickPick(kinds, {
    title: 'Add a Server',
    placeHolder: 'Choose its kind',
  });
  if (!choice) return;
  const taken = ['embedded', 'editor', ...serversOf(validSettings()).map(({ name }) => name)];
  const name = await vscode.window.showInputBox({
    title: 'Add a Server',
    prompt: 'Give it a short name, such as "office". Its models are then named office:MODEL.',
    ignoreFocusOut: true,
    validateInput: (text) =>
      taken.includes(text)
        ? 'That name is taken.'
        : Server.shape.name.safeParse(text).error?.issues[0]?.message,
  });
  if (name) await askForAddress({ name, ...choice.server });
}

async function answers(models: Models, server: Server): Promise<boolean> {
  const listing = (await models.probe()).find(({ provider }) => provider === server.name);
  return listing?.problem?.remedy?.action !== 'startServer';
}

/** Runs Ollama in a terminal, where the user can see it and stop it. False if it is not ours to start. */
async function startOllama(models: Models, server: Server): Promise<boolean> {
  const { hostname, host } = new URL(addressOf(server));
  const isLocal = server.kind === 'ollama' && ['127.0.0.1', 'localhost', '[::1]'].includes(hostname);
  const program = isLocal && (await findProgram('ollama'));
  if (!program) return false;
  const terminal = vscode.window.createTerminal({
    name: 'Ollama',
    shellPath: program,
    shellArgs: ['serve'],
    env: { OLLAMA_HOST: host },
  });
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Starting Ollama',
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (_progress, token) => {
    const deadline = Date.now() + START_MILLISECONDS;
    while (Date.now() < deadline && !terminal.exitStatus && !token.isCancellationRequested) {
      if (await answers(models, server)) return true;
      await sleep(POLL_MILLISECONDS);
    }
    return false;
  });
}

/** Starts the server if it can, else helps the user to reach it. True once it answers. */
export async function reachServer(models: Models, provider: string): Promise<boolean> {
  for (let isFirstTry = true; ; isFirstTry = false) {
    const server = serversOf(validSettings()).find(({ name }) => name === provider);
    if (!server)
      throw badInput(`There is no server named "${provider}" any more.`, { action: 'chooseModel' });
    if ((await answers(models, server)) || (isFirstTry && (await startOllama(models, server)))) return true;
    const choice = await vscode.window.showWarningMessage(
      `Nothing answers at ${addressOf(server)}.`,
      {
        modal: true,
        detail: `Fixwright cannot start "${provider}" from here. Start it and try again, or change its address.`,
      },
      'Try Again',
      'Change Address',
    );
    if (!choice || (choice === 'Change Address' && !(await askForAddress(server)))) return false;
  }
}
