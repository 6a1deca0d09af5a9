import * as vscode from 'vscode';
import { IssueFilter } from '../../domain/issues/list';
import { inert } from '../text';

export const askForSearch = (value: string) =>
  vscode.window.showInputBox({
    title: 'Search Issues',
    prompt: 'Words of the title, text or labels, or a number such as #12',
    value,
    validateInput: (text) => (IssueFilter.safeParse({ text }).success ? undefined : 'Use fewer words.'),
  });

/** Lets the user tick "mine" and labels; the search text stays. */
export async function askForFilter(filter: IssueFilter, labels: string[]): Promise<IssueFilter | undefined> {
  const mine = {
    label: '$(account) Mine',
    description: 'local, or assigned to me',
    picked: filter.mine,
  };
  const choices: (vscode.QuickPickItem & { name?: string })[] = [
    mine,
    { label: 'Labels', kind: vscode.QuickPickItemKind.Separator },
    ...[...new Set([...filter.labels, ...labels])].map((name) => ({
      label: `$(tag) ${inert(name)}`,
      picked: filter.labels.includes(name),
      name,
    })),
  ];
  const picked = await vscode.window.showQuickPick(choices, {
    title: 'Filter Issues',
    placeHolder: 'An issue must match all that you tick',
    canPickMany: true,
  });
  return (
    picked && {
      ...filter,
      mine: picked.includes(mine),
      labels: picked.flatMap(({ name }) => name ?? []).slice(0, 20),
    }
  );
}
