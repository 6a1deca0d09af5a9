import { isAscii } from 'node:buffer';
import { chmod, stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { FileChange } from '../../domain/hunks/hunk';
import { documentLines, lineEdit } from '../../domain/hunks/placement';
import type { Decision } from '../../domain/job/job';
import { failure } from '../../domain/problem';
import { encode, UTF_8 } from '../../git/codec';
import { asInWorkingTree, decodeFile } from '../../git/encoding';
import { openAs, withOldBytes } from './encodings';
import { type Proposal, type PlacedHunk, placeFile, textNow } from './proposals';
import { textColumn } from './versions';

export interface AppliedDecision {
  /** The hunks that now are as the decision says. */
  decided: PlacedHunk[];
  /** Those that could not be accepted. */
  conflicts: PlacedHunk[];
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

async function saveExactly(
  document: vscode.TextDocument,
  before: Uint8Array,
  encoding = UTF_8,
): Promise<void> {
  if (savingRewrites(document)) {
    // The one way to save untouched works on the active editor.
    await vscode.window.showTextDocument(document, textColumn());
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  } else {
    await document.save();
  }
  if (document.isDirty)
    throw failure(`${document.fileName} has the change, but could not be saved. Save it yourself.`);

  const old = Buffer.from(before).toString('latin1');
  const mixesEndings = old.includes('\r\n') && /(?<!\r)\n/.test(old);
  if (encoding === UTF_8 && !mixesEndings) return;
  const saved = await vscode.workspace.fs.readFile(document.uri);
  const exact = await withOldBytes(before, saved, encoding);
  if (!exact.equals(saved)) await vscode.workspace.fs.writeFile(document.uri, exact);
}

/** The editor's own file system has no modes. Whoever may read the file may run it. */
async function makeExecutable({ fsPath }: vscode.Uri): Promise<void> {
  const { mode } = await stat(fsPath);
  await chmod(fsPath, mode | ((mode & 0o444) >> 2));
}

/** A file of plain ASCII is in whatever encoding the change gives it. */
async function storedAs(root: string, change: FileChange, bytes: Uint8Array) {
  const stored = await decodeFile(root, change.path, bytes);
  return stored && change.encoding && isAscii(bytes) ? { ...stored, encoding: change.encoding } : stored;
}

/** What an edit to a file needs: the document and its bytes, or the `contents` of a file that is not there. */
async function prepare(proposal: Proposal, file: Proposal['files'][number]) {
  const { root } = proposal.project.repository;
  const { change, uri } = file;
  const text = await textNow(proposal, file);
  if (change.action !== 'change') {
    const whole = change.action === 'create' ? change.after : change.before;
    const onDisk = (await asInWorkingTree(root, change.path, whole)) ?? { ...change, text: whole };
    return { file, text, contents: await encode(onDisk.text, onDisk.encoding) };
  }
  if (text === undefined) return { file, text };
  const bytes = await vscode.workspace.fs.readFile(uri);
  const stored = await storedAs(root, change, bytes);
  return { file, text, bytes, encoding: stored?.encoding, document: await openAs(uri, stored) };
}

function addEdit(
  edit: vscode.WorkspaceEdit,
  placed: PlacedHunk,
  lines: string[],
  forward: boolean,
  contents?: Buffer,
) {
  const { change, uri } = placed;
  if (change.action === 'change') {
    const { from, to, text } = lineEdit(lines, placed, forward ? placed.added : placed.removed);
    edit.replace(uri, new vscode.Range(...from, ...to), text);
  } else if ((change.action === 'create') === forward) {
    edit.createFile(uri, { contents });
  } else {
    edit.deleteFile(uri);
  }
}

/**
 * Brings the user's files in line with a decision, in one edit that one Undo takes back.
 * Rejecting or reopening an accepted hunk takes it out again, unless the user has edited it since.
 */
export async function applyDecision(
  proposal: Proposal,
  ids: readonly string[],
  decision: Decision | null,
): Promise<AppliedDecision> {
  const forward = decision === 'accepted';
  const edit = new vscode.WorkspaceEdit();
  const files = await Promise.all(
    proposal.files
      .filter(({ change }) => change.hunks.some(({ id }) => ids.includes(id)))
      .map((file) => prepare(proposal, file)),
  );

  // Nothing is awaited from here to the edit, so the editor refuses it if a document has changed meanwhile.
  const chosen: PlacedHunk[] = [];
  const unsaved: vscode.Uri[] = [];
  const saves: (() => Promise<void>)[] = [];
  let edited = false;
  for (const { file, text, bytes, encoding, document, contents } of files) {
    const now = document?.getText() ?? text;
    const placed = placeFile(proposal, file, now).filter(({ hunk }) => ids.includes(hunk.id));
    const moving = placed.filter(({ hunk, state }) =>
      forward ? state === 'open' : state === 'applied' && proposal.job.decisions[hunk.id] === 'accepted',
    );
    chosen.push(...placed);
    if (moving.length === 0) continue;
    const lines = documentLines(now ?? '');
    for (const one of moving) addEdit(edit, one, lines, forward, contents);
    edited = true;
    if (document?.isDirty) unsaved.push(file.uri);
    else if (document) saves.push(() => saveExactly(document, bytes, encoding));
    else if (file.change.executable && text === undefined) saves.push(() => makeExecutable(file.uri));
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
