import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import type { Host } from '../app/project';
import { badInput } from '../domain/problem';
import { redact } from '../domain/redact';
import { Settings } from '../domain/settings';
import { environmentAccess } from '../forge/access';
import { Models } from '../models/models';
import { homeFolder } from '../platform/folders';
import { say } from './terminal';

export interface CommonOptions {
  repo: string;
  embedder?: Settings['embedder'];
}

async function readSettings(file: string): Promise<Settings> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  });
  const errors: ParseError[] = [];
  const json: unknown = parse(new TextDecoder().decode(bytes ?? undefined), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [first] = errors;
  if (first)
    throw badInput(
      `${file} is not valid UTF-8 JSON: ${printParseErrorCode(first.error)} at character ${first.offset}.`,
    );
  const settings = Settings.strict().safeParse(json ?? {});
  if (!settings.success) throw badInput(`Correct ${file}:\n${z.prettifyError(settings.error)}`);
  return settings.data;
}

/** The key of the provider `my-server` is in MY_SERVER_API_KEY. */
export const keyVariable = (provider: string) => `${provider.toUpperCase().replaceAll('-', '_')}_API_KEY`;

/** Runs `work` with the terminal's settings, keys and models, and ends their processes afterwards. */
export async function withHost<Value>(
  { embedder }: CommonOptions,
  work: (host: Host) => Promise<Value>,
): Promise<Value> {
  const home = homeFolder();
  const stored = await readSettings(path.join(home, 'config.json'));
  const settings = () => ({ ...stored, embedder: embedder ?? stored.embedder });
  const models = new Models({
    home,
    settings,
    secret: (provider) => Promise.resolve(process.env[keyVariable(provider)]),
  });
  try {
    const log = (line: string) => process.env.FIXWRIGHT_DEBUG && say(redact(line));
    return await work({ home, models, forge: environmentAccess, settings, log });
  } finally {
    await models.close();
  }
}
