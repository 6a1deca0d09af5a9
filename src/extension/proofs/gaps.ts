import * as vscode from 'vscode';
import { isTestFile } from '../../checks/tree';
import { targetOf } from './actions';
import type { ProofResults } from './results';
import type { PlacedProof } from './shown';

const SOURCE = 'Fixwright';

interface Marked {
  diagnostic: vscode.Diagnostic;
  owner: PlacedProof;
}

/** By the document's URI. */
function markGaps(proofs: PlacedProof[]): Map<string, Marked[]> {
  const byFile = new Map<string, Marked[]>();
  // A test that has changed since the proof may have closed any gap.
  for (const owner of proofs.filter(({ untestedPaths }) => !untestedPaths.some((path) => isTestFile(path)))) {
    for (const { path, line: provenLine, reason } of owner.proof.strength?.gaps ?? []) {
      const file = owner.files.get(path);
      const line = file?.lineOf(provenLine);
      if (!file || !line) continue;
      const text = file.lines[line - 1] ?? '';
      const range = new vscode.Range(
        line - 1,
        Math.max(0, text.search(/\S/)),
        line - 1,
        text.trimEnd().length,
      );
      const marked = byFile.get(file.uri.toString()) ?? [];
      if (marked.some(({ diagnostic }) => diagnostic.message === reason && diagnostic.range.isEqual(range)))
        continue;
      const diagnostic = new vscode.Diagnostic(range, reason, vscode.DiagnosticSeverity.Information);
      diagnostic.source = SOURCE;
      byFile.set(file.uri.toString(), [...marked, { diagnostic, owner }]);
    }
  }
  return byFile;
}

function quickFix({ project, jobId }: PlacedProof, marked: Marked[]): vscode.CodeAction {
  // A job's tester has had its try, and the job is where to ask for more.
  const [title, command] = jobId ? ['Show Job', 'showProof'] : ['Write Missing Tests', 'writeMissingTests'];
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  action.command = { title, command: `fixwright.${command}`, arguments: [targetOf(project, jobId)] };
  action.diagnostics = marked.map(({ diagnostic }) => diagnostic);
  return action;
}

/** Shows each gap as a diagnostic with a quick fix, for as long as the user's file holds its line. */
export function showGaps(results: ProofResults): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('fixwright');
  let byFile = new Map<string, Marked[]>();
  const provider: vscode.CodeActionProvider = {
    provideCodeActions({ uri }, { start, end }) {
      const here = (byFile.get(uri.toString()) ?? []).filter(
        ({ diagnostic: { range } }) => start.line <= range.start.line && range.start.line <= end.line,
      );
      return [...new Set(here.map(({ owner }) => owner))].map((owner) =>
        quickFix(
          owner,
          here.filter((one) => one.owner === owner),
        ),
      );
    },
  };
  return vscode.Disposable.from(
    collection,
    results.onDidChange((proofs) => {
      const earlier = byFile;
      byFile = markGaps(proofs);
      for (const uri of new Set([...earlier.keys(), ...byFile.keys()]))
        collection.set(
          vscode.Uri.parse(uri),
          byFile.get(uri)?.map(({ diagnostic }) => diagnostic),
        );
    }),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}
