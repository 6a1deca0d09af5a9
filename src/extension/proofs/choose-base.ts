import * as vscode from 'vscode';
import { findChangeBases } from '../../app/prove/change-bases';
import type { Project } from '../../app/project';
import { titleOfChange } from '../../protocol/change';
import { badInput } from '../../domain/problem';
import { counted } from '../../domain/text';
import { inert } from '../text';

/** Where the user's change starts. It asks only if there is a choice, and `earlier` no longer applies. */
export async function chooseBase({ repository }: Project, earlier?: string): Promise<string | undefined> {
  if (earlier && earlier !== 'HEAD') return earlier;
  const { hasUncommitted, branch } = await findChangeBases(repository.root);
  if (!branch && !hasUncommitted)
    throw badInput('There is no change: nothing is uncommitted, and no commit is ahead of a base branch.');
  if (!branch || (earlier && hasUncommitted)) return 'HEAD';
  if (!hasUncommitted) return branch.name;
  const choices = [
    { label: `$(diff) ${titleOfChange('HEAD')}`, base: 'HEAD' },
    {
      label: `$(git-branch) ${inert(titleOfChange(branch.name))}`,
      description: `${counted(branch.commits, 'commit')} and your uncommitted changes`,
      base: branch.name,
    },
  ];
  return (await vscode.window.showQuickPick(choices, { placeHolder: 'Choose the changes' }))?.base;
}
