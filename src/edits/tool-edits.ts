import { lstat, mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { renameWhenFree } from '../platform/rename';
import { FileDraft } from './draft';
import { readText, writeDrafts } from './files';
import { unmask } from './mask';
import { isPlainlyPart } from './part';
import { EditError } from './edit-error';
import { substitute, type Substitution } from './substitute';
import { type Outliner, refuseNewErrors } from './syntax';

/** Where a tool's edits are applied. Every path given with it has been through `resolvePath`. */
export interface EditContext {
  root: string;
  outline: Outliner;
}

const plain = (text: string) => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
const missing = (path: string, advice = 'Check the path.') =>
  new EditError(`${path} does not exist.`, advice);

async function save({ root, outline }: EditContext, draft: FileDraft) {
  await refuseNewErrors(draft, outline);
  await writeDrafts(root, [draft]);
}

/** Returns how many replacements were made, and the first line that changed. */
export async function editFile(
  place: EditContext,
  path: string,
  given: Substitution,
): Promise<{ count: number; line: number }> {
  const wanted = { ...given, old: plain(given.old), new: plain(given.new) };
  if (wanted.old === wanted.new)
    throw new EditError('`old` and `new` are the same.', 'Put the changed text in `new`.');
  const draft = new FileDraft(path, await readText(place.root, path));
  const before = draft.lines;
  let count = 1;
  if (wanted.old === '') {
    if (draft.plain.trim() !== '')
      throw new EditError(
        `\`old\` is empty, but ${path} is not.`,
        'To add text, put the lines next to it in `old`, and repeat them in `new`.',
      );
    draft.become(wanted.new);
  } else if (draft.original === undefined) throw missing(path, 'Check the path, or create it with `write`.');
  else count = substitute(draft, wanted);
  if (!draft.changed) throw new EditError(`The edit changes nothing in ${path}.`, 'Read the file again.');

  await save(place, draft);
  const after = draft.lines;
  const row = after.findIndex((line, index) => line !== before[index]);
  return { count, line: row < 0 ? Math.max(1, after.length) : row + 1 };
}

/** Creates a file, or replaces its text while its mode and line endings stay. */
export async function writeWhole(place: EditContext, path: string, content: string): Promise<void> {
  const draft = new FileDraft(path, await readText(place.root, path));
  const before = draft.plain;
  if (before === '') draft.become(content);
  else {
    const text = unmask(plain(content).split('\n'), before.split('\n')).join('\n');
    if (isPlainlyPart(path, draft.lines, text.split('\n')))
      throw new EditError(
        `The text is only a part of ${path}, and the rest would be lost.`,
        'Change a part with `edit`. If the rest is to go, delete the file first.',
      );
    // Models are careless of the last line's ending, so it changes only where nothing else does.
    const [bare, bareBefore] = [text.replace(/\n$/, ''), before.replace(/\n$/, '')];
    draft.become(text === '' || bare === bareBefore ? text : bare + before.slice(bareBefore.length));
  }
  if (draft.changed) await save(place, draft);
}

async function fileAt(root: string, path: string): Promise<string> {
  const found = await lstat(join(root, path)).catch(() => undefined);
  if (!found) throw missing(path);
  if (!found.isFile()) throw new EditError(`${path} is not a file.`, 'Name each file in it, one at a time.');
  return join(root, path);
}

export async function moveFile({ root }: EditContext, from: string, to: string): Promise<void> {
  const source = await fileAt(root, from);
  const target = join(root, to);
  if (await lstat(target).catch(() => undefined))
    throw new EditError(`${to} already exists.`, 'Choose another path, or delete that file first.');
  await mkdir(dirname(target), { recursive: true });
  await renameWhenFree(source, target);
}

export async function deleteFile({ root }: EditContext, path: string): Promise<void> {
  await rm(await fileAt(root, path));
}
