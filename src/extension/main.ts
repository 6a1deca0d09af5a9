import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerChat } from './chat/register';
import { COMMAND_NAMES } from './commands/names';
import type * as Wiring from './wiring';

let running: Promise<Wiring.Running> | undefined;

/** Returns at once. All else is in a second bundle, and a command that comes early waits for it. */
export function activate(context: vscode.ExtensionContext): void {
  const started = setImmediate().then(() => {
    const wiring = createRequire(__filename)('./extension-wiring.js') as typeof Wiring;
    return wiring.start(context);
  });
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
