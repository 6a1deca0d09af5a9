import type { Command } from 'commander';
import type * as Commands from './commands';
import { define, model, yes } from '../usage/define';

export function defineStackCommands(program: Command): void {
  const stack = program
    .command('stack')
    .description('run a list of tasks, each on a branch on top of the last');
  const add = (usage: string, description: string, name: keyof typeof Commands) =>
    define(stack, usage, description, async () => (await import('./commands'))[name]);

  add('new', 'make one from a file of tasks', 'create')
    .requiredOption('--tasks <file>', 'tasks with a line of --- between them; - reads standard input')
    .option('--name <name>', 'the branches are named after it; by default the first task')
    .option('--chain <name>', 'the chain that each task runs')
    .option('--test-command <command>', 'run the tests with this instead of the detected command');
  add('list', 'list them', 'list');
  add('show <stack>', 'print one’s tasks, branches and superseded work', 'show');
  add('run <stack>', 'run it, or continue after a stop, a pause or an edit by hand', 'run')
    .option('--keep', 'build on the task that is on hold')
    .option('--from <task>', 'take this task’s branch as it is, and run the later tasks again')
    .addOption(model)
    .addOption(yes);
  add('back <stack> <task>', 'supersede a task and those after it, so that they run again', 'back').option(
    '--tasks <file>',
    'put these tasks in its place',
  );
  add('drop <stack> <task>', 'remove a task that has not started', 'drop');
  add('mend <stack> <task>', 'put a task’s branch in a worktree, to work on by hand', 'editByHand');
  add('recover <stack> <work>', 'give superseded work a branch', 'recover');
  add('land <stack>', 'merge its branches, last first, and then into your branch', 'merge')
    .option('--preview', 'only say what would happen')
    .option('--squash', 'make one commit of it all')
    .option('--allow-failing', 'merge although a task’s tests failed')
    .option('--yes', 'do not ask when there are warnings');
  add('deliver <stack>', 'open a pull request for each task, on the one before; or update them', 'deliver')
    .option('--base <branch>', 'the branch that the first is for')
    .option('--draft', 'open them as drafts')
    .option('--allow-failing', 'deliver although a task’s tests failed');
  add('ask <stack> <question>', 'ask about the code, in its chat', 'ask').addOption(model).addOption(yes);
  add('delete <stack>', 'remove it with its jobs, branches and superseded work', 'remove');
}
