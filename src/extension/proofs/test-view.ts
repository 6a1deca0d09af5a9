import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { Guard } from '../guard';
import { signalOf } from '../progress';
import type { Projects } from '../projects';
import { addCoverage, coveredFiles, loadDetailedCoverage } from './coverage';
import type { ProofResults } from './results';
import type { PlacedProof, ShownProof } from './shown';
import { idOf, itemsOf, labelOf, report, summaryOf } from './test-items';

const RUN_NAME = 'Fixwright';

const rootOf = (item: vscode.TestItem): vscode.TestItem => (item.parent ? rootOf(item.parent) : item);

/** Proofs in the Testing view. The editor shows the coverage of one run only, so each run holds them all. */
export class TestView implements vscode.Disposable {
  /** Made on first need, because it adds the Testing icon to the activity bar. */
  private view: { controller: vscode.TestController; profile: vscode.TestRunProfile } | undefined;
  private proofs: PlacedProof[] = [];
  private published = { signature: '', hasCoverage: false };
  /** While a run that the user has started lasts, results wait. */
  private isRunning = false;
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly results: ProofResults,
    private readonly proveAgain: (shown: ShownProof, signal: AbortSignal) => Promise<void>,
    private readonly guard: Guard,
  ) {
    this.listener = results.onDidChange((proofs) => {
      this.proofs = proofs;
      if (this.isRunning) this.relabel();
      else if (this.view || proofs.length > 0) this.publish();
    });
  }

  dispose(): void {
    this.listener.dispose();
    this.view?.controller.dispose();
  }

  private create() {
    const controller = vscode.tests.createTestController('fixwright', 'Fixwright');
    // Not a default, so that Run Tests keeps running the project's own.
    const profile = controller.createRunProfile(
      'Prove Again',
      vscode.TestRunProfileKind.Run,
      (request, token) => this.run(controller, request, token),
      false,
    );
    profile.loadDetailedCoverage = loadDetailedCoverage;
    return { controller, profile };
  }

  private async run(
    controller: vscode.TestController,
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ) {
    if (this.isRunning) return;
    const ids = request.include?.map((item) => rootOf(item).id);
    const chosen = this.proofs.filter((shown) => ids?.includes(idOf(shown)) ?? true);
    const run = controller.createTestRun(request, RUN_NAME, false);
    const signal = AbortSignal.any([signalOf(token), signalOf(run.token)]);
    this.isRunning = true;
    for (const shown of chosen) {
      const verdict = controller.items.get(idOf(shown))?.children.get('verdict');
      if (verdict) run.started(verdict);
      if (!signal.aborted) await this.guard(() => this.proveAgain(shown, signal));
    }
    await this.results.refresh();
    this.isRunning = false;
    // A run keeps the labels that it started with, which name the earlier verdict.
    run.end();
    this.published.signature = '';
    this.publish();
  }

  /** A proof that goes stale cannot wait for another's run to end. */
  private relabel(): void {
    for (const shown of this.proofs) {
      const root = this.view?.controller.items.get(idOf(shown));
      if (root) root.label = labelOf(this.projects, shown);
    }
  }

  private publish(): void {
    const { proofs, published } = this;
    const covered = coveredFiles(proofs);
    const signature = JSON.stringify([
      proofs.map((one) => [
        idOf(one),
        one.title,
        one.isStale,
        one.proof.tree,
        one.proof.reason,
        one.proof.runs.at(-1)?.id,
      ]),
      covered.map(({ uri, run, notRun }) => [uri.path, run, notRun]),
    ]);
    if (signature === published.signature) return;
    this.published = { signature, hasCoverage: covered.length > 0 };

    const { controller, profile } = (this.view ??= this.create());
    const trees = proofs.map((shown) => ({ shown, ...itemsOf(controller, this.projects, shown) }));
    const roots = trees.map(({ root }) => root);
    for (const [index, root] of roots.entries()) root.sortText = String(index).padStart(3, '0');
    controller.items.replace(roots);
    // Only a later run takes coverage out of the gutter.
    if (proofs.length === 0 && !published.hasCoverage) return;
    const request = new vscode.TestRunRequest(roots, undefined, profile, false, true);
    const run = controller.createTestRun(request, RUN_NAME, false);
    for (const { shown, results } of trees) {
      for (const result of results) report(run, result);
      const output = stripVTControlCharacters([shown.title, ...summaryOf(shown), '', ''].join('\n'));
      run.appendOutput(output.replace(/\r?\n/g, '\r\n'));
    }
    for (const file of covered) addCoverage(run, file);
    run.end();
    const stale = trees.flatMap(({ shown, root }) => (shown.isStale ? root : []));
    if (stale.length > 0) controller.invalidateTestResults(stale);
  }
}
