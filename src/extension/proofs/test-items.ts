import * as vscode from 'vscode';
import { PART_NAMES, describeProof, RESULT_NAMES } from '../../domain/proof/describe';
import type { Proof, ProvenTest } from '../../domain/proof/proof';
import type { Projects } from '../projects';
import { versionOf } from '../stacks/diffs';
import { inert } from '../text';
import type { ShownProof } from './shown';

type State = 'passed' | 'failed' | 'errored' | 'skipped';

export interface ItemResult {
  item: vscode.TestItem;
  state: State;
  message: string;
}

const VERDICT_STATES: Record<Proof['result'], State> = {
  proven: 'passed',
  'tests-pass': 'skipped',
  failed: 'failed',
  unverified: 'errored',
};
const TEST_STATES: Record<ProvenTest['after'], State> = {
  passed: 'passed',
  failed: 'failed',
  'timed-out': 'failed',
  skipped: 'skipped',
  'not-run': 'skipped',
};

const OUT_OF_DATE = 'The files have changed since the tests ran.';

export const idOf = ({ project, jobId }: ShownProof) => `${project.repository.key} ${jobId ?? 'change'}`;

export const summaryOf = ({ proof, isStale }: ShownProof) =>
  isStale ? [`Stale proof. ${OUT_OF_DATE}`] : describeProof(proof);

/** A row's mark spreads to its proof, so it must neither pass untested code nor blame the change for an old failure. */
function stateOf({ part, after }: ProvenTest, isStale: boolean): State {
  const isExcused = after === 'passed' ? isStale : part === 'already-failing' || part === 'flaky';
  return isExcused ? 'skipped' : TEST_STATES[after];
}

/** No row has a description, because a screen reader would be given that instead of its label. */
export function labelOf(projects: Projects, { project, title, proof, isStale }: ShownProof): string {
  const subject = projects.all().length > 1 ? `${title} (${project.repository.name})` : title;
  return inert(`${isStale ? 'Stale proof' : RESULT_NAMES[proof.result]}: ${subject}`);
}

/** A proof's tests by file, under a row for its verdict: tests that pass do not make a proof by themselves. */
export function itemsOf(controller: vscode.TestController, projects: Projects, shown: ShownProof) {
  const { project, jobId, proof, isStale } = shown;
  const add = (parent: vscode.TestItem, id: string, label: string, uri?: vscode.Uri) => {
    const item = controller.createTestItem(id, inert(label), uri);
    parent.children.add(item);
    return item;
  };
  const root = controller.createTestItem(idOf(shown), labelOf(projects, shown));
  const verdict = add(root, 'verdict', isStale ? OUT_OF_DATE : proof.reason);
  verdict.sortText = ' ';
  const state = isStale ? 'skipped' : VERDICT_STATES[proof.result];
  const results: ItemResult[] = [{ item: verdict, state, message: summaryOf(shown).join('\n') }];

  for (const test of proof.tests) {
    const { name, path, part, after, message } = test;
    // A job's tests may not be in the user's files yet.
    const uri = path
      ? jobId
        ? versionOf(projects, project, proof.tree, path)
        : projects.uriOf(project, path)
      : undefined;
    const parent = path ? (root.children.get(`file ${path}`) ?? add(root, `file ${path}`, path, uri)) : root;
    let id = JSON.stringify(name);
    while (parent.children.get(id)) id += '+';
    const item = add(
      parent,
      id,
      PART_NAMES[part] ? `${name} (${PART_NAMES[part].toLowerCase()})` : name,
      uri,
    );
    results.push({
      item,
      state: stateOf(test, isStale),
      message: message ?? `${PART_NAMES[part]}: ${after}`,
    });
  }
  return { root, results };
}

export function report(run: vscode.TestRun, { item, state, message }: ItemResult): void {
  if (state === 'passed' || state === 'skipped') run[state](item);
  else run[state](item, new vscode.TestMessage(message));
}
