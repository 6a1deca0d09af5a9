import * as vscode from 'vscode';
import type { Host } from '../../app/project';
import { checkMachine } from '../../app/setup/check-machine';
import { checkProject } from '../../app/setup/check-project';
import type { Finding } from '../../app/setup/finding';
import { problemOf, REMEDY_LABELS } from '../../domain/problem';
import type { Projects } from '../projects';
import type { Remedies } from '../remedies';
import { inert } from '../text';
import { tryTheTests } from './try-tests';

const ICONS = { ok: 'pass', warning: 'warning', problem: 'error' };
const STATUSES = { ok: 'fine', warning: 'worth a look', problem: 'stops jobs' };
const TOPICS = {
  git: 'Git',
  repository: 'Repository',
  model: 'Model',
  sandbox: 'Sandbox',
  chain: 'Chain',
  index: 'Index',
  tests: 'Tests',
  forge: 'Remote',
};

/** Where the user can mend what has no remedy of its own. */
const PLACES: Partial<Record<Finding['topic'], { label: string; command: string }>> = {
  repository: { label: 'Open Source Control', command: 'workbench.view.scm' },
  model: { label: 'Open Settings', command: 'fixwright.openSettings' },
  sandbox: { label: 'Open Settings', command: 'fixwright.openSettings' },
  chain: { label: 'Open Settings', command: 'fixwright.openSettings' },
  index: { label: 'Show Index', command: 'fixwright.showIndex' },
};

const TRY_TESTS = {
  label: '$(play) Try the Tests',
  detail: 'Runs a few in a worktree, as a job would, with no model.',
  finding: undefined,
};

const itemOf = (finding: Finding) => ({
  label: `$(${ICONS[finding.status]}) ${TOPICS[finding.topic]}`,
  description: STATUSES[finding.status],
  detail: inert(finding.message),
  finding,
});

async function mend({ topic, status, message, remedy }: Finding, remedies: Remedies): Promise<void> {
  const place = PLACES[topic];
  const button = remedy ? REMEDY_LABELS[remedy.action] : place?.label;
  const show = status === 'ok' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const options = { modal: true, detail: message };
  const another = topic === 'model' && remedy && remedy.action !== 'chooseModel' && REMEDY_LABELS.chooseModel;
  const chosen = await show(
    TOPICS[topic],
    options,
    ...[button, another].filter((label) => typeof label === 'string'),
  );
  if (!chosen) return;
  if (remedy) await remedies.mend(chosen === another ? { action: 'chooseModel' } : remedy);
  else if (place) await vscode.commands.executeCommand(place.command);
}

/** Lists what was found; choosing a row shows all of its message, with the button that mends it. */
export async function checkSetup(host: Host, projects: Projects, remedies: Remedies): Promise<void> {
  const picked = projects.pick();
  const ofProject = picked.then(
    (project) => (project ? checkProject(project) : []),
    (error: unknown): Finding[] => [
      { topic: 'repository', status: 'problem', message: problemOf(error).message },
    ],
  );
  // Choosing among several repositories needs the picker first.
  if (projects.all().length > 1) await ofProject;
  const items = Promise.all([checkMachine(host), ofProject]).then((found) =>
    found.flat().flatMap((finding) => [itemOf(finding), ...(finding.topic === 'tests' ? [TRY_TESTS] : [])]),
  );
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'Check Setup',
    placeHolder: 'Choose a row to read all of it, and to mend it',
    matchOnDetail: true,
  });
  if (chosen?.finding) return mend(chosen.finding, remedies);
  const project = chosen && (await picked);
  if (project) await tryTheTests(project);
}
