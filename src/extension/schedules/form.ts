import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { saveSchedule } from '../../app/schedules/schedules';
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
  const changeWork = async () => ({ work: (await askForWork(project, work)) ?? work });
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
export async function editSchedule(project: Project, start: ScheduleDraft, id?: string): Promise<boolean> {
  let draft = start;
  for (;;) {
    const row = await vscode.window.showQuickPick(rowsFor(project, draft), {
      title: id ? 'Edit Schedule' : 'New Schedule',
      placeHolder: 'Save it, or choose what to change',
      ignoreFocusOut: true,
    });
    if (!row) return false;
    if (row.ask) {
      draft = { ...draft, ...(await row.ask()) };
      continue;
    }
    try {
      await saveSchedule(project, draft, id);
      return true;
    } catch (error) {
      void vscode.window.showErrorMessage(inert(problemOf(error).message));
    }
  }
}

export async function newSchedule(project: Project): Promise<boolean> {
  const work = await askForWork(project);
  if (!work) return false;
  const name =
    work.kind === 'task' ? describeWork(work) : `Fix ${describeFilter(work.filter) || 'open'} issues`;
  const draft = ScheduleDraft.parse({ name: shorten(name, 30), work });
  const times = await askForTimes(draft);
  return times !== undefined && editSchedule(project, { ...draft, ...times });
}
