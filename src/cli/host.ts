import { mkdir, readFile, realpath, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import type { Host } from '../app/project';
import type { ModelName } from '../domain/model';
import { badInput } from '../domain/problem';
import { redact } from '../domain/redact';
import { Settings } from '../domain/settings';
import { environmentAccess } from '../forge/access';
import { Models } from '../models/models';
import { keyVariable } from '../models/servers';
import { homeFolder } from '../platform/folders';
import { parseJsonc } from '../platform/jsonc';
import { say } from './terminal';

export interface CommonOptions {
  repo: string;
  embedder?: Settings['embedder'];
}

async function textOf(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  });
  return new TextDecoder().decode(bytes ?? undefined);
}

async function readSettings(file: string): Promise<Settings> {
  const json = parseJsonc(await textOf(file), file);
  const settings = Settings.strict().safeParse(json ?? {});
  if (!settings.success) throw badInput(`Correct ${file}:\n${z.prettifyError(settings.error)}`);
  return settings.data;
}

export const settingsFile = (home: string) => path.join(home, 'config.json');

/** The model that was saved after this process read the settings. */
let savedModel: ModelName | undefined;

/** Sets `model` in the settings file, and keeps its comments and other keys. */
export async function saveModel(home: string, model: ModelName): Promise<void> {
  await mkdir(home, { recursive: true });
  const file = await realpath(settingsFile(home)).catch(() => settingsFile(home));
  const text = await textOf(file);
  const edits = modify(text, ['model'], model, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  const unfinished = `${file}.${process.pid}.part`;
  await writeFile(unfinished, applyEdits(text, edits), { mode: 0o600 });
  await rename(unfinished, file);
  savedModel = model;
}

/** Runs `work` with the terminal's settings, keys and models, and ends their processes afterwards. */
export async function withHost<Value>(
  { embedder }: CommonOptions,
  work: (host: Host) => Promise<Value>,
): Promise<Value> {
  const home = homeFolder();
  const stored = await readSettings(settingsFile(home));
  const settings = () => ({
    ...stored,
    model: savedModel ?? stored.model,
    embedder: embedder ?? stored.embedder,
  });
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
