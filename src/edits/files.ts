import { isAscii } from 'node:buffer';
import { chmod, lstat, mkdir, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { isNotebook } from '../../grammars/cells';
import { cleanPath } from '../domain/paths';
import { encode, UnwritableCharacter } from '../git/codec';
import { asDeclared, DECLARE_ENCODING, decodeFile } from '../git/encoding';
import { isRenamed } from '../git/modes';
import type { FileDraft } from './draft';
import { notebookWith } from './notebook';
import { EditError } from './edit-error';
import { textForModel } from './shown';

/** Names with the same fold are one file on Windows and macOS. */
export const foldPath = (name: string) => name.normalize().toLowerCase();

const unsafe = (name: string, why: string) =>
  new EditError(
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

async function readStored(root: string, name: string) {
  const file = path.join(root, name);
  const found = await lstat(file).catch(() => undefined);
  if (!found) return undefined;
  if (!found.isFile()) throw unsafe(name, 'it is not a file');
  const bytes = await readFile(file);
  const decoded = await decodeFile(root, name, bytes);
  if (decoded) return { ...decoded, bytes, mode: found.mode };
  throw new EditError(
    bytes.includes(0)
      ? `${name} is not a text file.`
      : `${name} is not valid UTF-8, so it cannot be edited. ${DECLARE_ENCODING}`,
  );
}
type Stored = Awaited<ReturnType<typeof readStored>>;

/** The file's text as `textForModel` gives it, its byte order mark included; `undefined` if there is none. */
export async function readText(root: string, name: string): Promise<string | undefined> {
  const stored = await readStored(root, name);
  return stored && textForModel(name, stored.text);
}

async function bytesOf(root: string, name: string, written: string, old: Stored): Promise<Buffer> {
  const whole = isNotebook(name) ? notebookWith(name, old?.text, written) : written;
  const isOpen = !old || (isAscii(old.bytes) && !old.bytes.includes(0) && !isAscii(Buffer.from(whole)));
  const { text, encoding } = isOpen ? await asDeclared(root, name, whole) : { ...old, text: whole };
  return encode(text, encoding, old?.bytes).catch((error: unknown) => {
    if (!(error instanceof UnwritableCharacter)) throw error;
    throw new EditError(
      `${name} is in ${encoding}, which has no ${error.character}.`,
      'Write it as an escape sequence, or use another character.',
    );
  });
}

/** Writes every draft, or on failure puts back those already written. A file keeps its mode, also when it is renamed. */
export async function writeDrafts(root: string, drafts: FileDraft[]) {
  const writes = [];
  for (const { path: name, text } of drafts) {
    const old = await readStored(root, name);
    writes.push({ name, text, old, bytes: text === undefined ? text : await bytesOf(root, name, text, old) });
  }
  const deletedScripts = writes.flatMap(({ name, old, bytes }) =>
    old && !bytes && old.mode & 0o100 ? { ...old, path: name } : [],
  );
  const undo: (() => Promise<void>)[] = [];
  try {
    for (const { name, text = '', old, bytes } of writes) {
      const file = path.join(root, name);
      if (old) undo.push(() => writeFile(file, old.bytes, { mode: old.mode }));
      else {
        const made = await mkdir(path.dirname(file), { recursive: true });
        undo.push(() => rm(made ?? file, { recursive: true, force: true }));
      }
      await (bytes ? writeFile(file, bytes) : rm(file));
      const renamed = old
        ? undefined
        : deletedScripts.find((script) => isRenamed(script, { path: name, text }));
      if (renamed) await chmod(file, renamed.mode);
    }
  } catch (error) {
    for (const step of undo.reverse()) await step().catch(() => undefined);
    throw error;
  }
}
