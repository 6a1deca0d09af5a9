import * as vscode from 'vscode';
import { findOrCreateIssue } from '../../app/tracker/issues';
import { issueAbout, todoIn } from '../../domain/issues/from-code';
import { badInput } from '../../domain/problem';
import { shorten } from '../../domain/text';
import { linesOf } from '../hints';
import type { PanelHost } from '../panel/host';
import type { Panel } from '../panel/panel';
import type { Projects } from '../projects';
import { inert, quoted } from '../text';

const MOST_DIAGNOSTICS = 3;
/** A TODO is about the code below it. */
const LINES_BELOW_TODO = 4;

/** Code to make an issue of. With no words, the user is asked for them. */
class Subject {
  constructor(
    readonly document: vscode.TextDocument,
    readonly range: vscode.Range,
    readonly words?: string,
  ) {}
}

function todoAt(document: vscode.TextDocument, line: number): Subject | undefined {
  const words = todoIn(document.lineAt(line).text);
  if (words === undefined) return undefined;
  return new Subject(
    document,
    document.validateRange(new vscode.Range(line, 0, line + LINES_BELOW_TODO + 1, 0)),
    words,
  );
}

function action(title: string, subject: Subject): vscode.CodeAction {
  const made = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  made.command = { command: 'fixwright.issueFromCode', title, arguments: [subject] };
  return made;
}

export function offerCodeActions(projects: Projects): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    provideCodeActions(document, range, { diagnostics, triggerKind }) {
      if (!projects.forUri(document.uri)) return [];
      const todo = todoAt(document, range.start.line);
      const problems = diagnostics
        .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
        .slice(0, MOST_DIAGNOSTICS);
      // Unasked, every selection would get a light bulb.
      const isSelection = !range.isEmpty && triggerKind === vscode.CodeActionTriggerKind.Invoke;
      return [
        ...(todo ? [action('Create Issue from Comment', todo)] : []),
        ...problems.map(({ message, range }) =>
          action(
            `Create Issue from ${inert(quoted(message.replace(/\s+/g, ' ')))}`,
            new Subject(document, range, shorten(message, 2000)),
          ),
        ),
        ...(isSelection ? [action('Create Issue from Selection…', new Subject(document, range))] : []),
      ];
    },
  };
  return vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
    providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
  });
}

function subjectInEditor(): Subject {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw badInput('Open a file and select the code that the issue is about.');
  const { document, selection } = editor;
  return (
    (selection.isEmpty ? todoAt(document, selection.start.line) : undefined) ??
    new Subject(document, selection)
  );
}

export async function issueFromCode(argument: unknown, host: PanelHost, panel: Panel): Promise<void> {
  const { document, range, words: given } = argument instanceof Subject ? argument : subjectInEditor();
  const project = host.projects.forUri(document.uri);
  const path = project && host.projects.relativePath(project, document.uri);
  if (!project || !path) throw badInput('This file is not in an open repository. Open its folder first.');
  const { start, end } = linesOf(range);
  const lines = document
    .getText(new vscode.Range(start - 1, 0, end, 0))
    .trimEnd()
    .split(/\r?\n/);
  const words = given?.trim()
    ? given
    : await vscode.window.showInputBox({
        title: 'Create Issue',
        prompt: 'Say in a line what is wrong or wanted',
      });
  if (!words?.trim()) return;

  const issue = findOrCreateIssue(
    project,
    issueAbout(words, { path, language: document.languageId, start, lines }),
  );
  const choice = await vscode.window.showInformationMessage(
    inert(`Saved ${quoted(issue.title)}.`),
    'Fix Now',
    'Edit',
  );
  if (choice === 'Edit') panel.compose(project, { mode: 'save', hints: [], issue });
  else if (choice) await host.startJob(project, issue.id, [{ kind: 'selection', path, start, end }]);
}
