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
  const issues = program.command('issues').description('manage the stored issues');
  const add = (usage: string, description: string, name: Exclude<keyof typeof Issues, 'filterOf'>) =>
    define(issues, usage, description, async () => (await import('../commands/issues'))[name]);

  filtered(add('list', 'list the issues', 'list')).addOption(
    new Option('--status <status>', 'only issues with this status').choices(['open', 'closed', 'all']),
  );
  add(
    'import <file>',
    'import issues from a CSV, TSV, JSON, Markdown or text file; - reads standard input',
    'importFile',
  ).option('--encoding <name>', 'such as windows-1252, for a file that is not Unicode');
  filtered(add('sync', 'fetch open issues from GitHub, GitLab or Gitea', 'sync')).option(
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

  filtered(add('add <name>', 'add a schedule, for a task or for the issues that match a filter', 'add'))
    .option('--issues <count>', 'how many issues a run takes; 5 by default', positive(true))
    .option('--task <text>', 'work on this at every run')
    .option('--task-file <file>', 'read the task from a file')
    .option('--cron <line>', 'when, such as "0 3 * * *"; without it, only on demand')
    .option('--time-zone <name>', 'such as Europe/Berlin; this machine’s by default')
    .option('--chain <name>', 'the chain to run')
    .option(
      '--max-dollars <amount>',
      'the most that its jobs may spend in a day; 5 by default',
      positive(false),
    )
    .addOption(model);
  add('run [name]', 'run the schedules that are due, or the named one now; never delivers', 'run').option(
    '--yes',
    'allow downloads, test commands and the commands in plans',
  );
  add('list', 'list the schedules', 'list');
  add('pause <name>', 'pause a schedule', 'pause');
  add('resume <name>', 'resume a paused schedule', 'resume');
  add('remove <name>', 'remove a schedule; its jobs are kept', 'remove');
}
