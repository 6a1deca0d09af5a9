import * as vscode from 'vscode';
import type { PlacedProof } from './shown';

export interface CoveredFile {
  uri: vscode.Uri;
  run: number[];
  notRun: number[];
}

/**
 * The changed lines as they stand in the user's files. Of two proofs of a file, the first counts.
 * The editor keeps a run's lines as they were given, so a file that is being edited has none.
 */
export function coveredFiles(proofs: PlacedProof[]): CoveredFile[] {
  const covered = new Map<string, CoveredFile>();
  for (const { proof, files } of proofs.filter(({ isStale }) => !isStale)) {
    for (const { path, run, notRun } of proof.coverage ?? []) {
      const file = files.get(path);
      if (!file || file.isDirty || covered.has(file.uri.toString())) continue;
      const placed = (lines: number[]) => lines.flatMap((line) => file.lineOf(line) ?? []);
      const one = { uri: file.uri, run: placed(run), notRun: placed(notRun) };
      if (one.run.length + one.notRun.length > 0) covered.set(file.uri.toString(), one);
    }
  }
  return [...covered.values()];
}

const details = new WeakMap<vscode.FileCoverage, vscode.FileCoverageDetail[]>();

export function addCoverage(testRun: vscode.TestRun, { uri, run, notRun }: CoveredFile): void {
  const statement = (executed: boolean) => (line: number) =>
    new vscode.StatementCoverage(executed, new vscode.Position(line - 1, 0));
  const lines = [...run.map(statement(true)), ...notRun.map(statement(false))];
  const coverage = vscode.FileCoverage.fromDetails(uri, lines);
  details.set(coverage, lines);
  testRun.addCoverage(coverage);
}

export const loadDetailedCoverage = (_run: vscode.TestRun, file: vscode.FileCoverage) =>
  Promise.resolve(details.get(file) ?? []);
