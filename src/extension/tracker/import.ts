import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import type { Imported } from '../../app/tracker/import';
import { importInBackground } from '../../app/tracker/import-in-background';
import { inert } from '../text';
import { chooseFile, type ChosenFile } from '../workbench';

/** What spreadsheets write when they are not told to use UTF-8. */
const ENCODINGS = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1254': 'Turkish',
  macintosh: 'Western European, Mac',
  shift_jis: 'Japanese',
  gbk: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
};

async function read(
  project: Project,
  file: ChosenFile,
  encoding?: string,
): Promise<Omit<Imported, 'issues'> | undefined> {
  const { name, location } = file;
  const imported = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: inert(`Importing ${name}`) },
    () => importInBackground(project, { name, location, bytes: file.read(), encoding }),
  );
  if (imported !== 'wrong encoding') return imported;
  const choice = await vscode.window.showQuickPick(
    Object.entries(ENCODINGS).map(([description, label]) => ({ label, description })),
    {
      title: `${name} is not ${encoding ?? 'UTF-8'}`,
      placeHolder: 'Choose its encoding',
      matchOnDescription: true,
    },
  );
  return choice && read(project, file, choice.description);
}

export async function importFile(project: Project): Promise<void> {
  const file = await chooseFile({
    title: 'Import Issues',
    openLabel: 'Import',
    defaultUri: vscode.Uri.file(project.repository.root),
    filters: { Issues: ['csv', 'tsv', 'json', 'jsonl', 'md', 'markdown', 'txt'], 'All Files': ['*'] },
  });
  const imported = file && (await read(project, file));
  if (!imported) return;
  const { summary, warnings } = imported;
  const message = inert([`Issues of ${file.name}: ${summary}.`, ...warnings].join(' '));
  // A message with no button is cut off after one line.
  if (warnings.length > 0) void vscode.window.showWarningMessage(message, 'OK');
  else void vscode.window.showInformationMessage(message);
}
