import { Command } from 'commander';
import { version } from '../../../package.json';
import { defineChainCommands } from './chains';
import { defineDeliveryCommands } from './delivery';
import { addExamples } from './examples';
import { defineIssueCommands, defineScheduleCommands } from './issues';
import { defineJobCommands } from './jobs';
import { defineMemoryCommands } from './memory';
import { defineSetupCommands } from './setup';
import { defineStackCommands } from '../stacks/usage';

export function makeProgram(): Command {
  const program = new Command('fixwright')
    .description('Turns an issue into a small, reviewed diff.')
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help to see the usage.');
  defineJobCommands(program);
  defineDeliveryCommands(program);
  defineIssueCommands(program);
  defineChainCommands(program);
  defineStackCommands(program);
  defineScheduleCommands(program);
  defineMemoryCommands(program);
  defineSetupCommands(program);
  addExamples(program);
  return program.addHelpText(
    'after',
    '\nExit codes: 0 done, 1 the work failed, 2 bad usage or input, 3 waiting for your input.',
  );
}
