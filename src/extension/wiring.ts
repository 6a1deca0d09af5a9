import path from 'node:path';
import * as vscode from 'vscode';
import type { CommandName } from './commands/names';
import { Projects } from './projects';

export interface Running {
  run(command: CommandName, argument: unknown): Promise<void>;
  stop(): Promise<void>;
}

export function start(context: vscode.ExtensionContext): Running {
  const log = vscode.window.createOutputChannel('Fixwright', { log: true });
  const projects = new Projects((root) =>
    Promise.resolve({ repository: { root, name: path.basename(root), key: root } }),
  );
  context.subscriptions.push(log);
  const commands = { showLog: () => log.show() };
  return {
    run: (command) => Promise.resolve().then(commands[command]),
    stop: () => projects.close(),
  };
}
