import * as vscode from 'vscode';
import { z } from 'zod';
import { shorten } from '../../domain/text';
import type { Projects } from '../projects';
import { loadOffer, type Offer, type Placed } from './offers';

const VERSION_SCHEME = 'fixwright-change';

const Version = z.object({
  project: z.string(),
  job: z.string(),
  path: z.string(),
  side: z.enum(['before', 'after']),
});

type File = Offer['files'][number];

/** A read-only document with one side of a changed file. The commits are in its address, so it never goes stale. */
function versionUri({ project, job }: Offer, { change, uri }: File, side: 'before' | 'after'): vscode.Uri {
  const version = { project: project.repository.key, job: job.id, path: change.path, side };
  const query = JSON.stringify({ ...version, commit: side === 'before' ? job.delivered : job.work.head });
  return uri.with({ scheme: VERSION_SCHEME, query });
}

/** The document that shows a hunk: the user's file, or what the job would make of one that is not there. */
export const shownUri = (placed: Placed) =>
  placed.fileExists
    ? placed.uri
    : versionUri(placed.offer, placed, placed.change.action === 'delete' ? 'before' : 'after');

export function provideVersions(projects: Projects): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(VERSION_SCHEME, {
    async provideTextDocumentContent(uri) {
      const { project: key, job, path, side } = Version.parse(JSON.parse(uri.query));
      await projects.ready;
      const project = projects.byKey(key);
      const offer = project && (await loadOffer(projects, project, job).catch(() => undefined));
      const file = offer?.files.find(({ change }) => change.path === path);
      return file ? file.change[side].replace(/^\ufeff/, '') : 'This change is out of date.';
    },
  });
}

/** A group that shows text, so that the panel stays in view. */
export function textColumn(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const group = [activeTabGroup, ...all].find(
    ({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview),
  );
  return group?.viewColumn ?? vscode.ViewColumn.Beside;
}

export async function showAllFiles(offer: Offer): Promise<void> {
  const resources = offer.files.map((file) => [
    file.uri,
    file.change.action === 'create' ? undefined : versionUri(offer, file, 'before'),
    file.change.action === 'delete' ? undefined : versionUri(offer, file, 'after'),
  ]);
  // This command takes no column, so the focus is moved off the panel first.
  const { all, activeTabGroup } = vscode.window.tabGroups;
  if (activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview) {
    await vscode.commands.executeCommand(
      all.length > 1 ? 'workbench.action.focusNextGroup' : 'workbench.action.newGroupRight',
    );
  }
  await vscode.commands.executeCommand('vscode.changes', shorten(offer.job.issue.title, 40), resources);
}

/** The job's version beside the user's, which stays editable so that they can take over what they want. */
export async function compare(placed: Placed): Promise<void> {
  const { offer, change, uri, start, fileExists } = placed;
  const name = change.path.split('/').at(-1) ?? '';
  const [before, after] = [versionUri(offer, placed, 'before'), versionUri(offer, placed, 'after')];
  const sides = fileExists
    ? [after, uri, `${name} (Proposed ↔ Yours)`]
    : [before, after, `${name} (Proposed)`];
  await vscode.commands.executeCommand('vscode.diff', ...sides, {
    selection: new vscode.Range(start, 0, start, 0),
  });
}
