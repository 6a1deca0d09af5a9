import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerChat } from './chat/register';
import { COMMAND_NAMES } from './commands/names';
import type * as Wiring from './wiring';

let running: Promise<Wiring.Running> | undefined;

/** Loads the rest of the extension a small file at a time, so that other extensions run in between. */
async function load(): Promise<typeof Wiring> {
  const require = createRequire(__filename);
  let loaded: unknown;
  for (const part of EXTENSION_PARTS) {
    loaded = require(`./${part}`);
    await setImmediate();
  }
  return loaded as typeof Wiring;
}

/** Returns at once. A command that comes early waits until the rest has loaded. */
export function activate(context: vscode.ExtensionContext): void {
  const started = setImmediate()
    .then(load)
    .then((wiring) => wiring.start(context));
  running = started;
  for (const name of COMMAND_NAMES) {
    const run = async (argument: unknown) => (await started).run(name, argument);
    context.subscriptions.push(vscode.commands.registerCommand(`fixwright.${name}`, run));
  }
  registerChat(context, async () => (await started).chat);
}

export async function deactivate(): Promise<void> {
  await (await running)?.stop();
}
