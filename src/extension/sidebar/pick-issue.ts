import * as vscode from 'vscode';
import { listIssues } from '../../app/tracker/issues';
import type { Project } from '../../app/project';
import { badInput } from '../../domain/problem';
import { inert } from '../text';
import { IssueItem } from './items';

const MOST_CHOICES = 200;

/** The store does the searching, so the picker holds few rows however many issues there are. */
export function pickIssue(project: Project, only?: 'with a job'): Promise<IssueItem | undefined> {
  const choices = (text: string) =>
    listIssues(project, { text: text.slice(0, 256), limit: MOST_CHOICES, order: only ? 'job' : 'attention' })
      .filter(({ job }) => !only || job)
      .map((row) => new IssueItem(project, row))
      .map((item) => ({
        label: inert(item.row.issue.title),
        description: item.description,
        alwaysShow: true,
        item,
      }));
  const all = choices('');
  if (all.length === 0)
    throw badInput(`There is no ${only ? 'job' : 'issue'} here yet. Start one with "Fixwright: Fix Issue".`);
  const picker = vscode.window.createQuickPick<(typeof all)[number]>();
  picker.placeholder = 'Choose an issue';
  picker.items = all;
  picker.onDidChangeValue((text) => (picker.items = choices(text)));
  picker.show();
  return new Promise<IssueItem | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.item));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}
