import * as vscode from 'vscode';
import type { Project } from '../app/project';
import type { Hint } from '../domain/issues/issue';
import { shorten } from '../domain/text';
import type { Projects } from './projects';

const MOST_DIAGNOSTICS = 5;
const LONGEST_MESSAGE = 500;

/** A range that ends at the start of a line does not include that line. */
export const linesOf = ({ start, end }: vscode.Range) => ({
  start: start.line + 1,
  end: end.character === 0 && end.line > start.line ? end.line : end.line + 1,
});

/** The active file or its selection, with the file's errors and the selection's warnings, nearest first. */
export function hintsFromEditor(projects: Projects, project: Project): Hint[] {
  const editor = vscode.window.activeTextEditor;
  if (!editor || projects.forUri(editor.document.uri) !== project) return [];
  const { document, selection } = editor;
  const path = projects.relativePath(project, document.uri);
  if (!path) return [];

  const distance = ({ range }: vscode.Diagnostic) => Math.abs(range.start.line - selection.start.line);
  const diagnostics = vscode.languages
    .getDiagnostics(document.uri)
    .filter(
      ({ severity, range }) =>
        severity === vscode.DiagnosticSeverity.Error ||
        (severity === vscode.DiagnosticSeverity.Warning && range.intersection(selection)),
    )
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_DIAGNOSTICS);
  return [
    selection.isEmpty ? { kind: 'file', path } : { kind: 'selection', path, ...linesOf(selection) },
    ...diagnostics.map(({ range, message }): Hint => ({
      kind: 'diagnostic',
      path,
      ...linesOf(range),
      text: shorten(message, LONGEST_MESSAGE),
    })),
  ];
}
