import * as vscode from 'vscode';
import { listLabels } from '../../app/tracker/issues';
import { listChains } from '../../app/chains/chains';
import type { Project } from '../../app/project';
import { nextTime } from '../../app/schedules/cron';
import { NO_FILTER } from '../../domain/issues/list';
import { problemOf } from '../../domain/problem';
import { MAX_ISSUES_PER_RUN, ScheduledWork, type ScheduleDraft } from '../../domain/schedule';
import { inert } from '../text';
import { askForFilter, askForSearch } from '../tracker/filter';

/** What the user has changed; undefined if they backed out. */
export type Changes = Partial<ScheduleDraft> | undefined;

export const TIMES = [
  { label: 'Every night at 03:00', cron: '0 3 * * *' },
  { label: 'Weekdays at 07:00', cron: '0 7 * * 1-5' },
  { label: 'Mondays at 07:00', cron: '0 7 * * 1' },
  { label: 'Every hour', cron: '0 * * * *' },
  { label: 'Only on demand', cron: undefined },
];

export const askFor = (
  title: string,
  prompt: string,
  value: string,
  validate: (text: string) => string | undefined,
) =>
  vscode.window.showInputBox({
    title,
    prompt,
    value,
    ignoreFocusOut: true,
    validateInput: (text) => validate(text.trim()),
  });

async function askForTask(earlier = ''): Promise<ScheduledWork | undefined> {
  // An input box holds one line, so the further lines of a task from a file stay as they are.
  const [first = '', ...rest] = earlier.split('\n');
  const text = await askFor('Task', 'What each run should do', first, (text) =>
    text ? undefined : 'Enter a task.',
  );
  return text === undefined ? undefined : { kind: 'task', text: [text, ...rest].join('\n') };
}

export async function askForWork(
  project: Project,
  earlier?: ScheduledWork,
): Promise<ScheduledWork | undefined> {
  const choice = await vscode.window.showQuickPick(
    [
      {
        label: '$(issues) Issues that match a filter',
        detail: 'Each gets one job, the most urgent first',
        isTask: false,
      },
      { label: '$(tasklist) A fixed task', detail: 'The same text at every run', isTask: true },
    ],
    { title: 'Schedule', placeHolder: 'What should it work on?' },
  );
  if (!choice) return undefined;
  if (choice.isTask) return askForTask(earlier?.kind === 'task' ? earlier.text : undefined);
  const issues = earlier?.kind === 'issues' ? earlier : undefined;
  const filter = await askForFilter(issues?.filter ?? NO_FILTER, listLabels(project));
  return filter && ScheduledWork.parse({ ...issues, kind: 'issues', filter });
}

type IssueWork = Extract<ScheduledWork, { kind: 'issues' }>;

export async function askForWords(work: IssueWork): Promise<Changes> {
  const text = await askForSearch(work.filter.text);
  return text === undefined ? undefined : { work: { ...work, filter: { ...work.filter, text } } };
}

export async function askForMost(work: IssueWork): Promise<Changes> {
  const most = await askFor('Issues per Run', 'The rest wait for later runs', String(work.most), (text) =>
    ScheduledWork.safeParse({ ...work, most: Number(text) }).success
      ? undefined
      : `Give a whole number from 1 to ${MAX_ISSUES_PER_RUN}.`,
  );
  return most === undefined ? undefined : { work: { ...work, most: Number(most) } };
}

export async function askForTimes({ cron = '0 3 * * *', timeZone }: ScheduleDraft): Promise<Changes> {
  const choice = await vscode.window.showQuickPick([...TIMES, { label: 'Cron line…' }], {
    title: 'When',
    placeHolder: `Times are those of ${timeZone}`,
  });
  if (!choice) return undefined;
  if ('cron' in choice) return { cron: choice.cron };
  const line = await askFor('Cron Line', 'Minute, hour, day, month and weekday', cron, (text) => {
    try {
      nextTime(text, timeZone, Date.now());
    } catch (error) {
      return inert(problemOf(error).message);
    }
  });
  return line === undefined ? undefined : { cron: line.trim() };
}

export async function askForChain(project: Project): Promise<Changes> {
  const choices = (await listChains(project)).flatMap(({ name, chain }) =>
    chain ? { label: inert(name), description: chain.steps.map(({ role }) => role).join(', '), name } : [],
  );
  const choice = await vscode.window.showQuickPick(choices, { title: 'Chain' });
  return choice && { chain: choice.name };
}

export async function askForCap({ dollarsADay }: ScheduleDraft): Promise<Changes> {
  const dollars = await askFor(
    'Daily Cap',
    'US dollars that all its jobs of one day may spend',
    String(dollarsADay),
    (text) =>
      Number(text) > 0 && Number.isFinite(Number(text)) ? undefined : 'Give a number above 0, such as 2.50.',
  );
  return dollars === undefined ? undefined : { dollarsADay: Number(dollars) };
}
