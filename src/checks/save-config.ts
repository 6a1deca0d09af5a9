import { lstat, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseTree } from 'jsonc-parser';
import { badInput } from '../domain/problem';
import { renameWhenFree } from '../platform/rename';
import { CONFIG_FILE, readConfig, type Config } from './config';

/** The text with those of the keys that it lacks, put first. Nothing in it is changed. */
export function withKeys(text: string, keys: Config): string {
  const body = text.replace(/^\uFEFF/, (mark) => ' '.repeat(mark.length));
  const present = readConfig(body);
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const rows = Object.entries(keys)
    .filter(([key]) => !(key in present))
    .map(([key, value]) => `${end}${indent}"${key}": ${JSON.stringify(value)}`)
    .join(',');
  if (!rows) return text;
  const top = parseTree(body);
  if (!top) return `${text}${/[^\n]$/.test(text) ? end : ''}{${rows}${end}}${end}`;
  if (top.type !== 'object') throw badInput(`${CONFIG_FILE} must contain an object, such as {}.`);
  const rest = text.slice(top.offset + 1);
  return `${text.slice(0, top.offset + 1)}${rows}${top.children?.length ? ',' : ''}${/^\r?\n/.test(rest) ? '' : end}${rest}`;
}

/** Adds keys to the checkout's file, or makes it. Returns its path. */
export async function saveConfig(checkout: string, keys: Config): Promise<string> {
  const file = path.join(checkout, CONFIG_FILE);
  const stats = await lstat(file).catch(() => undefined);
  const bytes = stats?.isFile() ? await readFile(file) : Buffer.alloc(0);
  if ((stats && !stats.isFile()) || !Buffer.from(bytes.toString()).equals(bytes))
    throw badInput(
      `${CONFIG_FILE} is not a plain UTF-8 file, so it was left as it is. Add these keys manually: ${JSON.stringify(keys)}`,
    );
  const unfinished = `${file}.${process.pid}.part`;
  await writeFile(unfinished, withKeys(bytes.toString(), keys), { mode: stats?.mode });
  await renameWhenFree(unfinished, file);
  return file;
}
