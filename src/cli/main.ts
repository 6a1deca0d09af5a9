#!/usr/bin/env node
import { Console } from 'node:console';
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { badInput, problemOf } from '../domain/problem';
import { EXIT } from './result';
import { isDismissal, printable } from './terminal';
import { defineChainCommands } from './usage/chains';
import { wantsJson } from './usage/define';
import { defineDeliveryCommands } from './usage/delivery';
import { defineIssueCommands, defineScheduleCommands } from './usage/issues';
import { defineJobCommands } from './usage/jobs';
import { defineMemoryCommands } from './usage/memory';
import { defineSetupCommands } from './usage/setup';
import { defineStackCommands } from './usage/stacks';

const program = new Command('fixwright')
  .description('Turns an issue into a small, reviewed diff.')
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText(
    'after',
    `
Examples:
  fixwright fix --issue bug.md
  fixwright fix --issue bug.md --model ollama:qwen3:8b --yes --json
  fixwright locate --issue bug.md --top 5
  fixwright diff JOB | git apply
  fixwright deliver JOB --pr --draft
  fixwright issues import jira.csv
  fixwright doctor

Exit codes: 0 done, 1 the work failed, 2 bad usage or input, 3 waiting at a gate.`,
  );

defineJobCommands(program);
defineDeliveryCommands(program);
defineIssueCommands(program);
defineChainCommands(program);
defineStackCommands(program);
defineScheduleCommands(program);
defineMemoryCommands(program);
defineSetupCommands(program);

// Standard output is for the result alone, whatever a library logs.
globalThis.console = new Console(process.stderr);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', () => undefined);

program.parseAsync().catch((error: unknown) => {
  const { kind, message } = isDismissal(error)
    ? badInput('Stopped at the question.').problem
    : problemOf(error);
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return;
  if (!isUsage) process.stderr.write(`fixwright: ${printable(message)}\n`);
  if (wantsJson) process.stdout.write(`${JSON.stringify({ error: message })}\n`);
  process.exitCode = isUsage || kind === 'input' ? EXIT.badInput : EXIT.failed;
});
