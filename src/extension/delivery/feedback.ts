import * as vscode from 'vscode';
import { actOnJob } from '../../app/jobs/act';
import { listFeedback } from '../../app/delivery/review-round';
import type { Project } from '../../app/project';
import type { Feedback } from '../../domain/delivery';
import { badInput } from '../../domain/problem';
import { shorten } from '../../domain/text';
import { inert } from '../text';

const GROUPS: [Feedback['kind'], label: string, icon: string][] = [
  ['check', 'Failing checks', 'error'],
  ['collaborator', 'Collaborators', 'comment'],
  ['other', 'Others', 'comment'],
];

/** Lets the user select what the coder gets, and starts that round. */
export async function chooseFeedback(project: Project, jobId: string): Promise<void> {
  const all = await listFeedback(project, jobId);
  if (all.length === 0) throw badInput('There are no new comments and no failing checks.');
  const choices = GROUPS.flatMap(([kind, label, icon]): (vscode.QuickPickItem & { id?: string })[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...all
      .filter((one) => one.kind === kind)
      .map(({ id, from, text, path, line }) => ({
        id,
        label: `$(${icon}) ${inert(from)}`,
        description: path && inert(line ? `${path}:${line}` : path),
        detail: inert(shorten(text.replace(/\s+/g, ' '), 300)),
        picked: kind !== 'other',
      })),
  ]);
  const picked = await vscode.window.showQuickPick(choices, {
    title: 'Address Review',
    placeHolder: 'Select what the coder should address',
    canPickMany: true,
    matchOnDetail: true,
  });
  const ids = picked?.flatMap(({ id }) => id ?? []) ?? [];
  if (ids.length > 0) await actOnJob(project, jobId, { type: 'addressReview', ids });
}
