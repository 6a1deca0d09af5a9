import { isatty } from 'node:tty';
import { parse } from 'shell-quote';
import { afterEach, expect, test, vi } from 'vitest';
import { showPatch } from '../../src/cli/terminal';
import { makeProgram } from '../../src/cli/usage/program';

vi.mock('node:tty', async (original) => ({ ...(await original()), isatty: vi.fn(() => false) }));
afterEach(() => vi.unstubAllEnvs());

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);

test('every command’s help has examples, which that command accepts', async () => {
  const program = makeProgram();
  let ran;
  for (const command of leavesOf(program)) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    command.action(() => void (ran = command));
    const examples = help.split('\nExamples:')[1].split('\n  fixwright ').slice(1);
    expect(examples, command.name()).not.toEqual([]);
    for (const example of examples) {
      ran = undefined;
      await program.parseAsync(parse(example.replace(/ [|>] [^]*/, '')), { from: 'user' });
      expect(ran === command, example).toBe(true);
    }
  }
});

test('a patch is coloured on a screen, unless NO_COLOR is set, and is untouched in a pipe', () => {
  const patch = '--- a/a.sql\n+++ b/a.sql\n@@ -1 +1 @@\n--- old\n+new\r\n';
  expect(showPatch(patch)).toBe(patch);

  vi.mocked(isatty).mockReturnValue(true);
  vi.stubEnv('TERM', 'xterm').stubEnv('NO_COLOR', '');
  expect(showPatch(patch).split('\n')).toEqual([
    '\x1b[1m--- a/a.sql\x1b[22m',
    '\x1b[1m+++ b/a.sql\x1b[22m',
    '\x1b[36m@@ -1 +1 @@\x1b[39m',
    '\x1b[31m--- old\x1b[39m',
    '\x1b[32m+new\x1b[39m',
    '',
  ]);
  vi.stubEnv('NO_COLOR', '1');
  expect(showPatch(patch)).not.toContain('\x1b');
});
