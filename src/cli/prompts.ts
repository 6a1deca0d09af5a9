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

export const confirm = (message: string) => inquirer.confirm(opening(message), context);

export const askText = (message: string) =>
  inquirer.input({ ...opening(message), validate: (text) => text.trim() !== '' }, context);

export const choose = <Value>(message: string, choices: [label: string, value: Value][]) =>
  inquirer.select({ ...opening(message), choices: choicesOf(choices) }, context);

export const chooseSome = <Value>(message: string, choices: [label: string, value: Value][]) =>
  inquirer.checkbox({ ...opening(message), choices: choicesOf(choices), pageSize: 12 }, context);
