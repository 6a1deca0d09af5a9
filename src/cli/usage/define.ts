import { InvalidArgumentError, Option, type Command } from 'commander';
import type { z } from 'zod';
import { ModelName } from '../../domain/model';
import { Settings } from '../../domain/settings';
import { EXIT, type Result } from '../result';
import { clearProgress } from '../terminal';

const parsedBy =
  <Value>(schema: z.ZodType<Value>, remedy: string) =>
  (text: string): Value => {
    const { data } = schema.safeParse(text);
    if (data === undefined) throw new InvalidArgumentError(remedy);
    return data;
  };

export function positive(whole: boolean) {
  return (text: string): number => {
    const value = Number(text);
    if (value > 0 && (whole ? Number.isInteger(value) : Number.isFinite(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number above 0.`);
  };
}

export const issue = new Option(
  '--issue <file>',
  'the issue’s text, title first; - reads standard input; fix also takes an issue’s URL, #NUMBER, or a stored issue’s id',
).makeOptionMandatory();
export const embedder = new Option(
  '--embedder <name>',
  'none, embedded or PROVIDER:NAME; downloaded if needed',
).argParser(parsedBy(Settings.shape.embedder, 'Use none, embedded or PROVIDER:NAME.'));
export const model = new Option('--model <name>', 'PROVIDER:NAME, for every role').argParser(
  parsedBy(ModelName, 'Name it as PROVIDER:NAME, such as ollama:qwen3:8b.'),
);
export const yes = new Option(
  '--yes',
  'skip the question, approve the plan, and allow test commands and downloads; never delivers',
);

export const wantsJson = process.argv.includes('--json');

/** Each command's code loads only when it runs, which keeps `index` quick to start. */
export function define(
  parent: Command,
  usage: string,
  description: string,
  load: () => Promise<(...inputs: never[]) => Promise<Result>>,
) {
  return parent
    .command(usage)
    .description(description)
    .option('--repo <dir>', 'the repository', '.')
    .option('--json', 'print one JSON document; progress goes to standard error')
    .action(async (...inputs: unknown[]) => {
      const { json, text, exitCode = EXIT.done } = await (await load())(...(inputs as never[]));
      clearProgress();
      process.stdout.write(wantsJson ? `${JSON.stringify(json, null, 2)}\n` : text);
      process.exitCode = exitCode;
    });
}
