#!/usr/bin/env node
import { Console } from 'node:console';
import { CommanderError } from 'commander';
import { badInput, problemOf } from '../domain/problem';
import { inTerminal } from './key-variable';
import { EXIT } from './result';
import { isDismissal, say } from './terminal';
import { wantsJson } from './usage/define';
import { makeProgram } from './usage/program';

// Standard output is for the result alone, whatever a library logs.
globalThis.console = new Console(process.stderr);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', () => undefined);

const program = makeProgram();
program.parseAsync().catch((error: unknown) => {
  const problem = isDismissal(error) ? badInput('Cancelled at the prompt.').problem : problemOf(error);
  const message = inTerminal(problem);
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return;
  if (!isUsage) say(`fixwright: ${message}`);
  if (wantsJson) process.stdout.write(`${JSON.stringify({ error: message })}\n`);
  process.exitCode = isUsage || problem.kind === 'input' ? EXIT.badInput : EXIT.failed;
});
