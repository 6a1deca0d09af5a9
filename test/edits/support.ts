import { readFileSync } from 'node:fs';
import path from 'node:path';
import { outline } from '../../src/codebase/parse/outline';
import { applyReply } from '../../src/edits/apply';
import { EditError } from '../../src/edits/edit-error';
import { scratchFolder, writeFiles } from '../support/repository';

export const block = (sought: string, replacement: string) =>
  `<<<<<<< SEARCH\n${sought}\n=======\n${replacement}\n>>>>>>> REPLACE\n`;

export const fenced = (name: string, text: string) => `${name}\n\`\`\`\n${text}\`\`\`\n`;

export const replace = (name: string, sought: string, replacement: string) =>
  fenced(name, block(sought, replacement));

/** A folder of files, all approved unless `options` says otherwise. */
export function worktree(files: Record<string, string | Uint8Array>, root = scratchFolder()) {
  writeFiles(root, files);
  return {
    root,
    outline,
    read: (name: string) => readFileSync(path.join(root, name), 'utf8'),
    apply: (text: string, { finish = 'stop', ...options } = {}) =>
      applyReply(
        { text, finish },
        { root, format: 'search-replace', allowed: Object.keys(files), ignored: [], outline, ...options },
      ),
  };
}

/** The text of one file after a reply that must apply. */
export async function edited(name: string, before: string, reply: string, options = {}) {
  const tree = worktree({ [name]: before });
  const result = await tree.apply(reply, options);
  if (result.kind !== 'applied') throw new Error(JSON.stringify(result));
  return tree.read(name);
}

/** All that a model is told of a tool's edit that must be refused. */
export async function refusalOf(edit: Promise<unknown>) {
  const error = await edit.catch((thrown: unknown) => thrown);
  if (!(error instanceof EditError)) throw new Error('The edit was not refused.', { cause: error });
  return `${error.message}\n${error.advice}`;
}
