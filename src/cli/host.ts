import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { Host } from '../app/project';
import { badInput } from '../domain/problem';
import { redact } from '../domain/redact';
import { Settings } from '../domain/settings';
import { environmentAccess } from '../forge/access';
import { Models } from '../models/models';
import { homeFolder } from '../platform/folders';
import { parseJsonc } from '../platform/jsonc';
import { keyVariable } from './key-variable';
import { say } from './terminal';

export interface CommonOptions {
  repo: string;
  embedder?: Settings['embedder'];
}

async function readSettings(file: string): Promise<Settings> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  });
  const json = parseJsonc(new TextDecoder().decode(bytes ?? undefined), file);
  const settings = Settings.strict().safeParse(json ?? {});
  if (!settings.success) throw badInput(`Correct ${file}:\n${z.prettifyError(settings.error)}`);
  return settings.data;
}

export const settingsFile = (home: string) => path.join(home, 'config.json');

/** Runs `work` with the terminal's settings, keys and models, and ends their processes afterwards. */
export async function withHost<Value>(
  { embedder }: CommonOptions,
  work: (host: Host) => Promise<Value>,
): Promise<Value> {
  const home = homeFolder();
  const stored = await readSettings(settingsFile(home));
  const settings = () => ({ ...stored, embedder: embedder ?? stored.embedder });
  const models = new Models({
    home,
    settings,
    secret: (provider) => Promise.resolve(process.env[keyVariable(provider)]),
  });
  try {
    const log = (line: string) => process.env.FIXWRIGHT_DEBUG && say(redact(line));
    return await work({ home, models, forge: environmentAccess(stored.forges), settings, log });
  } finally {
    await models.close();
  }
}
