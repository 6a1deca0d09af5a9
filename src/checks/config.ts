import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { badInput } from '../domain/problem';
import { parseJsonc } from '../platform/jsonc';
import { readText } from '../platform/read-text';

export const CONFIG_FILE = '.fixwright.json';

const Command = z.string().regex(/\S/, 'expected a command');
const Inside = z
  .string()
  .min(1)
  .regex(/^(?![/\\]|[A-Za-z]:)(?!(.*[/\\])?\.\.([/\\]|$))/, 'expected a path inside the repository');
const InFolder = z.strictObject({
  command: Command,
  folder: Inside.describe('Where it runs. A check is used for changes to files in this folder.'),
});
const Commands = z.union([Command, z.array(z.union([Command, InFolder]))], {
  error: 'expected a command, or a list of commands and {"command", "folder"} objects',
});

const Reported = InFolder.partial({ folder: true }).extend({
  report: Inside.describe(
    'The JUnit XML or TAP files that it writes: a path or a glob, from its folder.',
  ).optional(),
});
const TestCommands = z.union([Command, z.array(z.union([Command, Reported]))], {
  error: 'expected a command, or a list of commands and {"command", "folder", "report"} objects',
});

export const Config = z
  .strictObject({
    $schema: z.string(),
    test: TestCommands.describe('Runs the tests, in place of the detected commands.'),
    typecheck: Commands.describe('Checks types, in place of the detected commands. [] turns it off.'),
    lint: Commands.describe('Lints, in place of the detected commands. [] turns it off.'),
    setUp: z
      .union([Command, z.array(Command)], { error: 'expected a command or a list of commands' })
      .describe('Run once in each worktree, at its root, before any check.'),
    build: Commands.describe(
      'Makes what the tests import, in place of the detected builds. It runs again when its sources change. [] turns it off.',
    ),
    copy: z
      .array(Inside)
      .describe('Ignored files, folders or globs to copy from your checkout, such as ".env.test".'),
    sandbox: Command.describe(
      'Put before every command, such as "bwrap …" or "docker run …". {worktree}, {folder} and {checkout} are replaced with those paths.',
    ),
    timeLimitSeconds: z.number().positive().max(86_400).describe('How long one run of a check may take.'),
  })
  .partial()
  .meta({ title: 'How Fixwright checks this repository' });
export type Config = z.infer<typeof Config>;

export function readConfig(text: string): Config {
  const config = Config.safeParse(parseJsonc(text, CONFIG_FILE) ?? {});
  if (config.success) return config.data;
  const problems = config.error.issues.map(({ path, message }) =>
    path.length > 0 ? `"${path.join('.')}": ${message}` : message,
  );
  const keys = Object.keys(Config.shape).slice(1).join(', ');
  throw badInput(`${CONFIG_FILE} is not valid. ${problems.join('; ')}. Its keys are ${keys}.`);
}

/** The file as the checkout has it now, so that correcting it helps a job that has already begun. */
export async function configIn(checkout: string): Promise<Config> {
  const file = path.join(checkout, CONFIG_FILE);
  // A repository's link could lead to a device, which would never end.
  if (!(await stat(file).catch(() => undefined))?.isFile()) return {};
  const options = { name: CONFIG_FILE, maxBytes: 1e6, ifTooLarge: 'Check that it is the right file.' };
  return readConfig(await readText(createReadStream(file), options));
}
