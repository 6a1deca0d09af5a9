import { lstat, mkdir, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { cleanPath } from '../domain/paths';
import type { Draft } from './draft';
import { Refusal } from './refusal';

/** Names with the same fold are one file on Windows and macOS. */
export const foldPath = (name: string) => name.normalize().toLowerCase();

const unsafe = (name: string, why: string) =>
  new Refusal(
    `${JSON.stringify(name.slice(0, 200))} cannot be written: ${why}.`,
    'Edit only the approved files.',
  );

/**
 * The path that a write to `raw` would really reach: links followed, and each name spelt as it is on disk,
 * so that one reply has one result on every file system.
 */
export async function resolvePath(root: string, raw: string): Promise<{ path: string; isLink: boolean }> {
  const names = cleanPath(raw)?.split('/');
  if (!names) throw unsafe(raw, 'it is not a safe path inside the repository');
  const top = await realpath(root);
  let reached = top;
  let isLink = false;
  for (const [index, name] of names.entries()) {
    if (!(await lstat(reached)).isDirectory()) throw unsafe(raw, 'it leads through a file');
    const entries = await readdir(reached);
    const entry = entries.includes(name) ? name : entries.find((other) => foldPath(other) === foldPath(name));
    if (entry === undefined) {
      reached = path.join(reached, ...names.slice(index));
      isLink = false;
      break;
    }
    reached = path.join(reached, entry);
    isLink = (await lstat(reached)).isSymbolicLink();
    if (isLink) reached = await realpath(reached).catch(() => path.dirname(top));
    if (reached !== top && cleanPath(path.relative(top, reached)) === undefined) {
      throw unsafe(raw, 'it leads through a link that leaves the repository');
    }
  }
  return { path: path.relative(top, reached).split(path.sep).join('/'), isLink };
}

/** The file's text, its byte order mark included; `undefined` if there is none. */
export async function readText(root: string, name: string): Promise<string | undefined> {
  const file = path.join(root, name);
  const found = await lstat(file).catch(() => undefined);
  if (!found) return undefined;
  if (!found.isFile()) throw unsafe(name, 'it is not a file');
  const bytes = await readFile(file);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Refusal(`${name} is not valid UTF-8, so it cannot be edited. Convert it to UTF-8 first.`);
  }
}

/** Writes every draft, or on failure puts back those already written. Writing in place keeps a file's mode. */
export async function writeDrafts(root: string, drafts: Draft[]) {
  const undo: (() => Promise<void>)[] = [];
  try {
    for (const { path: name, original, text } of drafts) {
      const file = path.join(root, name);
      if (original === undefined) {
        const made = await mkdir(path.dirname(file), { recursive: true });
        undo.push(() => rm(made ?? file, { recursive: true, force: true }));
      } else {
        const { mode } = await lstat(file);
        undo.push(() => writeFile(file, original, { mode }));
      }
      await (text === undefined ? rm(file) : writeFile(file, text));
    }
  } catch (error) {
    for (const step of undo.reverse()) await step().catch(() => undefined);
    throw error;
  }
}
