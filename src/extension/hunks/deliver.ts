import * as vscode from 'vscode';
import { documentLines, lineEdit, restoreEndings } from '../../domain/hunk-placement';
import type { Decision } from '../../domain/job';
import { failure } from '../../domain/problem';
import { type Offer, type Placed, placeFile, textNow } from './offers';
import { textColumn } from './versions';

export interface Delivery {
  /** The hunks that now are as the decision says. */
  decided: Placed[];
  /** Those that could not be accepted. */
  conflicts: Placed[];
  /** Files that held unsaved work of the user's, and so were left unsaved. */
  unsaved: vscode.Uri[];
  /** Saves the other files. */
  save(): Promise<void>;
}

/** Whether saving would also reformat lines that no hunk touched. */
function savingRewrites(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const switches = [
    'editor.formatOnSave',
    'files.trimTrailingWhitespace',
    'files.insertFinalNewline',
    'files.trimFinalNewlines',
  ];
  const actions = Object.keys(settings.get<object>('editor.codeActionsOnSave') ?? {});
  return actions.length > 0 || switches.some((name) => settings.get(name) === true);
}

async function saveExactly(document: vscode.TextDocument, before: Uint8Array): Promise<void> {
  if (savingRewrites(document)) {
    // The one way to save untouched works on the active editor.
    await vscode.window.showTextDocument(document, textColumn());
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  } else {
    await document.save();
  }
  if (document.isDirty)
    throw failure(`${document.fileName} has the change, but could not be saved. Save it yourself.`);

  // Latin-1 keeps every byte, whatever the file's encoding.
  const old = Buffer.from(before).toString('latin1');
  if (!old.includes('\r\n') || !/(?<!\r)\n/.test(old)) return;
  const saved = Buffer.from(await vscode.workspace.fs.readFile(document.uri)).toString('latin1');
  await vscode.workspace.fs.writeFile(document.uri, Buffer.from(restoreEndings(old, saved), 'latin1'));
}

function addEdit(edit: vscode.WorkspaceEdit, placed: Placed, lines: string[], forward: boolean) {
  const { change, uri } = placed;
  if (change.action === 'change') {
    const { from, to, text } = lineEdit(lines, placed, forward ? placed.added : placed.removed);
    edit.replace(uri, new vscode.Range(...from, ...to), text);
  } else if ((change.action === 'create') === forward) {
    edit.createFile(uri, { contents: Buffer.from(forward ? change.after : change.before) });
  } else {
    edit.deleteFile(uri);
  }
}

/**
 * Brings the user's files in line with a decision, in one edit that one Undo takes back.
 * Rejecting or reopening an accepted hunk takes it out again, unless the user has edited it since.
 */
export async function deliver(
  offer: Offer,
  ids: readonly string[],
  decision: Decision | null,
): Promise<Delivery> {
  const forward = decision === 'accepted';
  const edit = new vscode.WorkspaceEdit();
  const files = await Promise.all(
    offer.files
      .filter(({ change }) => change.hunks.some(({ id }) => ids.includes(id)))
      .map(async (file) => {
        const text = await textNow(file.uri);
        if (text === undefined || file.change.action !== 'change') return { file, text };
        const bytes = await vscode.workspace.fs.readFile(file.uri);
        return { file, text, bytes, document: await vscode.workspace.openTextDocument(file.uri) };
      }),
  );

  // Nothing is awaited from here to the edit, so the editor refuses it if a document has changed meanwhile.
  const chosen: Placed[] = [];
  const unsaved: vscode.Uri[] = [];
  const saves: (() => Promise<void>)[] = [];
  let edited = false;
  for (const { file, text, bytes, document } of files) {
    const now = document?.getText() ?? text;
    const placed = placeFile(offer, file, now).filter(({ hunk }) => ids.includes(hunk.id));
    const moving = placed.filter(({ hunk, state }) =>
      forward ? state === 'open' : state === 'applied' && offer.job.decisions[hunk.id] === 'accepted',
    );
    chosen.push(...placed);
    if (moving.length === 0) continue;
    const lines = documentLines(now ?? '');
    for (const one of moving) addEdit(edit, one, lines, forward);
    edited = true;
    if (document?.isDirty) unsaved.push(file.uri);
    else if (document) saves.push(() => saveExactly(document, bytes));
  }
  if (edited && !(await vscode.workspace.applyEdit(edit))) {
    throw failure('The editor did not take the edit: a file is read-only, or changed just then. Try again.');
  }
  const conflicts = forward ? chosen.filter(({ state }) => state === 'conflict') : [];
  return {
    decided: chosen.filter((one) => !conflicts.includes(one)),
    conflicts,
    unsaved,
    async save() {
      for (const save of saves) await save();
    },
  };
}
