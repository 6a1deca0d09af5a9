import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { editSchedule, getSchedule, saveSchedule } from '../../app/schedules/schedules';
import { describeFilter } from '../../domain/issues/list';
import { problemOf } from '../../domain/problem';
import { describeWork, ScheduleDraft } from '../../domain/schedule';
import { shorten } from '../../domain/text';
import { inert } from '../text';
import {
  askFor,
  askForCap,
  askForChain,
  askForMost,
  askForTimes,
  askForWords,
  askForWork,
  TIMES,
  type Changes,
} from './fields';

type Row = vscode.QuickPickItem & { ask?: () => Promise<Changes> };

function rowsFor(project: Project, draft: ScheduleDraft): Row[] {
  const { name, work, cron, chain = project.host.settings().chain } = draft;
  const row = (label: string, value: string, ask: Row['ask']) => ({ label, description: inert(value), ask });
  const rename = async () => {
    const text = await askFor(
      'Name',
      'What the list calls it',
      name,
      (text) => ScheduleDraft.shape.name.safeParse(text).error?.issues[0]?.message,
    );
    return text === undefined ? undefined : { name: text };
  };
  const changeWork = async () => {
    const changed = await askForWork(project, work);
    return changed && { work: changed };
  };
  return [
    {
      label: '$(check) Save',
      detail: 'Its jobs approve their own plans, and stop for your review of the change',
    },
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    row('$(edit) Name', name, rename),
    ...(work.kind === 'task'
      ? [row('$(tasklist) Task', describeWork(work), changeWork)]
      : [
          row(
            '$(filter) Issues',
            describeFilter({ ...work.filter, text: '' }) || 'all open ones',
            changeWork,
          ),
          row('$(search) Search text', work.filter.text || 'any', () => askForWords(work)),
          row('$(list-ordered) Issues per run', `up to ${work.most}`, () => askForMost(work)),
        ]),
    row('$(calendar) When', TIMES.find((time) => time.cron === cron)?.label ?? cron ?? '', () =>
      askForTimes(draft),
    ),
    row('$(link) Chain', chain, () => askForChain(project)),
    row('$(credit-card) Daily cap', `$${draft.dollarsADay.toFixed(2)}`, () => askForCap(draft)),
  ];
}

/** Shows every field in one picker until the user saves or leaves. False if they leave. */
async function showForm(
  project: Project,
  title: string,
  read: () => ScheduleDraft,
  save: (changes: Partial<ScheduleDraft>) => Promise<unknown>,
): Promise<boolean> {
  let changes: Partial<ScheduleDraft> = {};
  for (;;) {
    const row = await vscode.window.showQuickPick(rowsFor(project, { ...read(), ...changes }), {
      title,
      placeHolder: 'Save it, or choose what to change',
      ignoreFocusOut: true,
    });
    if (!row) return false;
    if (row.ask) {
      changes = { ...changes, ...(await row.ask()) };
      continue;
    }
    try {
      await save(changes);
      return true;
    } catch (error) {
      void vscode.window.showErrorMessage(inert(problemOf(error).message));
    }
  }
}

export const showEditForm = (project: Project, id: string) =>
  showForm(
    project,
    'Edit Schedule',
    () => getSchedule(project, id),
    (changes) => editSchedule(project, id, changes),
  );

export async function newSchedule(project: Project): Promise<boolean> {
  const work = await askForWork(project);
  if (!work) return false;
  const name =
    work.kind === 'task' ? describeWork(work) : `Fix ${describeFilter(work.filter) || 'open'} issues`;
  const draft = ScheduleDraft.parse({ name: shorten(name, 30), work });
  const times = await askForTimes(draft);
  if (!times) return false;
  const start = { ...draft, ...times };
  return showForm(
    project,
    'New Schedule',
    () => start,
    (changes) => saveSchedule(project, { ...start, ...changes }),
  );
}
