import * as inquirer from '@inquirer/prompts';
import { printable, say } from './terminal';

// Standard output is kept for the result.
const context = { output: process.stderr };

function opening(message: string): { message: string } {
  say('');
  return { message: printable(message) };
}

const choicesOf = <Value>(choices: [label: string, value: Value][]) =>
  choices.map(([label, value]) => ({ name: printable(label), value }));

/** Whatever is not a yes is a no. */
export const confirm = (message: string) =>
  inquirer.confirm({ ...opening(message), default: false }, context);

export const askText = (message: string) =>
  inquirer.input({ ...opening(message), validate: (text) => text.trim() !== '' }, context);

/** Has no default, and asks again after anything but a choice. A menu with a cursor would take "n" for its first row. */
export const choose = <Value>(message: string, choices: [label: string, value: Value][]) =>
  inquirer.rawlist({ ...opening(message), choices: choicesOf(choices) }, context);

/** By default, typing a word with an a or an i in it would tick every row. */
export const chooseSome = <Value>(message: string, choices: [label: string, value: Value][]) =>
  inquirer.checkbox(
    {
      ...opening(message),
      choices: choicesOf(choices),
      pageSize: 12,
      shortcuts: { all: null, invert: null },
    },
    context,
  );
