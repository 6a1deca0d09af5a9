import { Option, type Command } from 'commander';
import { MemoryScope } from '../../domain/memory';
import type * as Commands from '../commands/memory';
import { define } from './define';

export function defineMemoryCommands(program: Command): void {
  const memory = program.command('memory').description('manage what is remembered between jobs');
  const add = (usage: string, description: string, name: keyof typeof Commands) =>
    define(memory, usage, description, async () => (await import('../commands/memory'))[name]);
  const scope = new Option('--scope <scope>', 'this repository, or all of them').choices(MemoryScope.options);

  add('use <backend>', 'turn memory on or off from now on: off, local or mcp', 'use');
  add('write <text...>', 'add a memory', 'write')
    .option('--kind <kind>', 'note, decision, fixed-bug, task-summary, preference or one of your own', 'note')
    .addOption(scope);
  add('search <query...>', 'find memories and those linked to them, best first', 'search');
  add('list', 'list memories, newest first', 'list');
  add('edit <id> <text...>', 'replace a memory’s text', 'edit').addOption(scope);
  add('link <from> <to>', 'link two memories', 'link').option(
    '--relation <text>',
    'how they are related',
    'relates to',
  );
  add('delete <id>', 'delete a memory', 'remove');
  add('export', 'print all memories, with their links, as JSON', 'exportAll');
}
