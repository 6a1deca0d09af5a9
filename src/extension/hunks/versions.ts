import * as vscode from 'vscode';
import { z } from 'zod';
import { shorten } from '../../domain/text';
import type { Projects } from '../projects';
import { loadProposal, type Proposal, type PlacedHunk } from './proposals';

const VERSION_SCHEME = 'fixwright-change';

const Version = z.object({
  project: z.string(),
  job: z.string(),
  path: z.string(),
  side: z.enum(['before', 'after']),
});

type File = Proposal['files'][number];

/** A read-only document with one side of a changed file. The commits are in its address, so it never goes stale. */
function versionUri({ project, job }: Proposal, { change, uri }: File, side: 'before' | 'after'): vscode.Uri {
  const version = { project: project.repository.key, job: job.id, path: change.path, side };
  const query = JSON.stringify({ ...version, commit: side === 'before' ? job.delivered : job.work.head });
  return uri.with({ scheme: VERSION_SCHEME, query });
}

/** The document that shows a hunk: the user's file, or what the job would make of one that is not there. */
export const shownUri = (placed: PlacedHunk) =>
  placed.fileExists
    ? placed.uri
    : versionUri(placed.proposal, placed, placed.change.action === 'delete' ? 'before' : 'after');

export function provideVersions(projects: Projects): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(VERSION_SCHEME, {
    async provideTextDocumentContent(uri) {
      const { project: key, job, path, side } = Version.parse(JSON.parse(uri.query));
      await projects.ready;
      const project = projects.byKey(key);
      const proposal = project && (await loadProposal(projects, project, job).catch(() => undefined));
      const file = proposal?.files.find(({ change }) => change.path === path);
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

export async function showAllFiles(proposal: Proposal): Promise<void> {
  const resources = proposal.files.map((file) => [
    file.uri,
    file.change.action === 'create' ? undefined : versionUri(proposal, file, 'before'),
    file.change.action === 'delete' ? undefined : versionUri(proposal, file, 'after'),
  ]);
  // This command takes no column, so the focus is moved off the panel first.
  const { all, activeTabGroup } = vscode.window.tabGroups;
  if (activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview) {
    await vscode.commands.executeCommand(
      all.length > 1 ? 'workbench.action.focusNextGroup' : 'workbench.action.newGroupRight',
    );
  }
  await vscode.commands.executeCommand('vscode.changes', shorten(proposal.job.issue.title, 40), resources);
}

/** The job's version beside the user's, which stays editable so that they can take over what they want. */
export async function compare(placed: PlacedHunk): Promise<void> {
  const { proposal, change, uri, start, fileExists } = placed;
  const name = change.path.split('/').at(-1) ?? '';
  const [before, after] = [versionUri(proposal, placed, 'before'), versionUri(proposal, placed, 'after')];
  const sides = fileExists
    ? [after, uri, `${name} (Proposed ↔ Yours)`]
    : [before, after, `${name} (Proposed)`];
  await vscode.commands.executeCommand('vscode.diff', ...sides, {
    selection: new vscode.Range(start, 0, start, 0),
  });
}
