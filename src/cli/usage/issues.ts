import { Option, type Command } from 'commander';
import type * as Issues from '../commands/issues';
import type * as Schedules from '../commands/schedule';
import { define, model, positive } from './define';

const filtered = (command: Command) =>
  command
    .option('--search <words>', 'only issues with all these words')
    .option('--label <labels...>', 'only issues with all these labels')
    .option('--mine', 'only local issues and those assigned to you');

export function defineIssueCommands(program: Command): void {
  const issues = program.command('issues').description('work with the stored issues');
  const add = (usage: string, description: string, name: Exclude<keyof typeof Issues, 'filterOf'>) =>
    define(issues, usage, description, async () => (await import('../commands/issues'))[name]);

  filtered(add('list', 'list them', 'list')).addOption(
    new Option('--status <status>', 'only these').choices(['open', 'closed', 'all']),
  );
  add(
    'import <file>',
    'add those of a CSV, TSV, JSON, Markdown or text file; - reads standard input',
    'importFile',
  ).option('--encoding <name>', 'such as windows-1252, for a file that is not Unicode');
  filtered(add('sync', 'fetch the open ones from GitHub, GitLab or Gitea', 'sync')).option(
    '--pages <count>',
    'how many pages of 100 to read',
    positive(true),
    10,
  );
}

export function defineScheduleCommands(program: Command): void {
  const schedule = program.command('schedule').description('run a chain by cron or on demand');
  const add = (usage: string, description: string, name: keyof typeof Schedules) =>
    define(schedule, usage, description, async () => (await import('../commands/schedule'))[name]);

  filtered(add('add <name>', 'add one, for a task or for the issues that match a filter', 'add'))
    .option('--issues <count>', 'how many issues a run takes; 5 by default', positive(true))
    .option('--task <text>', 'work on this at every run')
    .option('--task-file <file>', 'the same, from a file')
    .option('--cron <line>', 'when, such as "0 3 * * *"; without it, only on demand')
    .option('--time-zone <name>', 'such as Europe/Berlin; this machine’s by default')
    .option('--chain <name>', 'the chain to run')
    .option('--max-dollars <amount>', 'what its jobs of one day may spend; 5 by default', positive(false))
    .addOption(model);
  add('run [name]', 'run those that are due, or this one now; never delivers', 'run').option(
    '--yes',
    'allow test commands and downloads',
  );
  add('list', 'list them', 'list');
  add('pause <name>', 'stop one from becoming due', 'pause');
  add('resume <name>', 'let it become due again', 'resume');
  add('remove <name>', 'remove one; its jobs stay', 'remove');
}
