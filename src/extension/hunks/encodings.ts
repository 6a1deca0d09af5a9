import path from 'node:path';
import * as vscode from 'vscode';
import { restoreEndings } from '../../domain/hunks/placement';
import { badInput } from '../../domain/problem';
import { type Decoded, decoderOf, encode, encodingNamed, LOSSLESS, UTF_8 } from '../../git/codec';
import { askEditorForEncodings } from '../../git/encoding';
import type { Projects } from '../projects';
import { openDocument } from './proposals';

/** Where the editor's name for an encoding is not the standard's without its punctuation. */
const EDITOR_NAMES: Record<string, string> = { ibm866: 'cp866', big5: 'cp950', macintosh: 'macroman' };

/** Lets jobs read a file as the editor does: as it is open now, or else by `files.encoding`. */
export function shareEncodings(projects: Projects): vscode.Disposable {
  askEditorForEncodings((root, name) => {
    const project = projects
      .all()
      .find(
        ({ repository, stateFolder }) => root === repository.root || root.startsWith(stateFolder + path.sep),
      );
    if (!project) return undefined;
    const uri = projects.uriOf(project, name);
    const open = openDocument(uri)?.encoding;
    return open && !open.startsWith('utf8')
      ? open
      : vscode.workspace.getConfiguration('files', uri).get('encoding');
  });
  return new vscode.Disposable(() => askEditorForEncodings(undefined));
}

/** Opens a file in the encoding that it is in. Saved from any other, it would lose characters. */
export async function openAs(uri: vscode.Uri, stored: Decoded | undefined): Promise<vscode.TextDocument> {
  let document = await vscode.workspace.openTextDocument(uri);
  if (stored?.encoding === UTF_8) return document;
  const isRight = async () => {
    const encoding = await encodingNamed(document.encoding);
    return encoding !== undefined && encoding === (stored?.encoding ?? encoding);
  };
  if (stored && !document.isDirty && !(await isRight())) {
    const encoding = EDITOR_NAMES[stored.encoding] ?? stored.encoding.replace(/[_-]/g, '');
    document = await vscode.workspace.openTextDocument(uri, { encoding });
  }
  if (await isRight()) return document;
  throw badInput(
    `${document.fileName} is open in another encoding than its own, so saving would damage it. Choose Reopen with Encoding in the status bar, and try again.`,
  );
}

/** The editor writes every line again. This gives those that it did not change their old endings and bytes. */
export async function withOldBytes(before: Uint8Array, saved: Uint8Array, own = UTF_8): Promise<Buffer> {
  const encoding = own === UTF_8 ? LOSSLESS : own;
  const read = await decoderOf(encoding);
  const [old, text] = [read(before), read(saved)];
  if (old === undefined || text === undefined) return Buffer.from(saved);
  return encode(restoreEndings(old, text), encoding, before);
}
