import { parse } from 'yaml';
import { inFolder } from '../tree';
import { literalsOf, type Literal } from './literals';
import type { ProjectFiles } from './source';

const SCRIPT_ENDINGS = ['js', 'cjs', 'mjs', 'ts', 'mts', 'cts', 'json'];

export function literalsIn(source: ProjectFiles, folder: string, name: string): Literal[] {
  const text = source.text(folder, name);
  if (!/\.ya?ml$/.test(name)) return literalsOf(text);
  try {
    return literalsOf(JSON.stringify(parse(text, { logLevel: 'silent' })));
  } catch {
    return [];
  }
}

/** A JavaScript tool's settings: those of the first of `files` that exists, else those under `key` in package.json. */
export function settingsOf(source: ProjectFiles, folder: string, files: string[], key?: string): Literal[] {
  const file = files.find((name) => source.has(inFolder(folder, name)));
  if (file) return literalsIn(source, folder, file);
  return literalsIn(source, folder, 'package.json').flatMap((literal) =>
    key && literal.key.startsWith(`${key}.`) ? { ...literal, key: literal.key.slice(key.length + 1) } : [],
  );
}

export const named = (stem: string, endings = SCRIPT_ENDINGS) => endings.map((ending) => `${stem}.${ending}`);
