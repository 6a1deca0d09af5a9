import * as vscode from 'vscode';
import type { Host } from '../../app/project';
import { checkMachine } from '../../app/setup/check-machine';
import { checkModels } from '../../app/setup/check-models';
import { checkProject } from '../../app/setup/check-project';
import { inTopicOrder, type Finding } from '../../app/setup/finding';
import { problemOf, REMEDY_LABELS, type Remedy } from '../../domain/problem';
import type { Projects } from '../projects';
import type { Remedies } from '../remedies';
import { inert } from '../text';
import { tryTheTests } from './try-tests';

const ICONS = { ok: 'pass', warning: 'warning', problem: 'error' };
const STATUSES = { ok: 'OK', warning: 'warning', problem: 'blocks fixes' };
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

/** Where the user can fix what has no remedy of its own. */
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

const TRYING_MODELS = { label: '$(loading~spin) Model', detail: 'Checking…', finding: undefined };

/** Shows all of a finding, with the button that fixes it. True if that changed something. */
async function explain({ topic, status, message, remedy }: Finding, remedies: Remedies): Promise<boolean> {
  const place = PLACES[topic];
  const button = remedy ? REMEDY_LABELS[remedy.action] : place?.label;
  const show = status === 'ok' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const options = { modal: true, detail: message };
  const another = topic === 'model' && remedy?.action !== 'chooseModel' && REMEDY_LABELS.chooseModel;
  const chosen = await show(
    TOPICS[topic],
    options,
    ...[button, another].filter((label) => typeof label === 'string'),
  );
  if (!chosen) return false;
  const wanted: Remedy | undefined = chosen === another ? { action: 'chooseModel' } : remedy;
  if (wanted) return (await remedies.apply(wanted)) !== undefined;
  if (place) await vscode.commands.executeCommand(place.command);
  return false;
}

/** The models' rows come last, since a model may take minutes to load. Closing the list ends their requests. */
async function pickFinding(host: Host, others: Promise<Finding[]>) {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { finding: Finding | undefined }>();
  const closed = new AbortController();
  const chosen = new Promise<(typeof picker.items)[number] | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] !== TRYING_MODELS && resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  });
  const draw = (findings: Finding[]) =>
    inTopicOrder(findings).flatMap((finding) => [
      itemOf(finding),
      ...(finding.topic === 'tests' ? [TRY_TESTS] : []),
    ]);
  Object.assign(picker, {
    title: 'Check Setup',
    placeholder: 'Choose a row to read all of it and fix it',
    matchOnDetail: true,
    keepScrollPosition: true,
    busy: true,
  });
  picker.show();
  const ofModels = checkModels(host, undefined, closed.signal);
  void others.then(async (found) => {
    if (!closed.signal.aborted) picker.items = draw(found).toSpliced(1, 0, TRYING_MODELS);
    const all = [...found, ...(await ofModels)];
    if (!closed.signal.aborted) Object.assign(picker, { items: draw(all), busy: false });
  });
  return chosen.finally(() => {
    closed.abort();
    picker.dispose();
  });
}

/** Lists what was found. After a problem has been fixed it checks again, so a new model is tried at once. */
export async function checkSetup(host: Host, projects: Projects, remedies: Remedies): Promise<void> {
  const picked = projects.pick();
  // Choosing among several repositories needs the picker first.
  if (projects.all().length > 1) await picked;
  for (;;) {
    const ofProject = picked.then(
      (project) => (project ? checkProject(project) : []),
      (error: unknown): Finding[] => [
        { topic: 'repository', status: 'problem', message: problemOf(error).message },
      ],
    );
    const others = Promise.all([checkMachine(host), ofProject]).then((found) => found.flat());
    const chosen = await pickFinding(host, others);
    const project = chosen === TRY_TESTS && (await picked);
    if (project) await tryTheTests(project);
    if (!chosen?.finding || !(await explain(chosen.finding, remedies))) return;
  }
}
