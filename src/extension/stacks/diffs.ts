import * as vscode from 'vscode';
import { z } from 'zod';
import type { Project } from '../../app/project';
import { badInput } from '../../domain/problem';
import { shorten } from '../../domain/text';
import { changedPaths } from '../../git/changes';
import { listTree, readFiles } from '../../git/trees';
import type { Projects } from '../projects';

const SCHEME = 'fixwright-stack';
const Version = z.object({ project: z.string(), commit: z.string().regex(/^[0-9a-f]+$/), path: z.string() });

export function provideStackFiles(projects: Projects): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(uri) {
      const { project, commit, path } = Version.parse(JSON.parse(uri.query));
      await projects.ready;
      const root = projects.byKey(project)?.repository.root;
      const bytes = root === undefined ? undefined : (await readFiles(root, commit, [path])).get(path);
      if (!bytes) return 'This version is no longer in the repository.';
      return bytes.includes(0) ? `A binary file of ${bytes.length} bytes.` : new TextDecoder().decode(bytes);
    },
  });
}

/** A file as a commit has it, read-only. */
export const versionOf = (projects: Projects, project: Project, commit: string, path: string) =>
  projects
    .uriOf(project, path)
    .with({ scheme: SCHEME, query: JSON.stringify({ project: project.repository.key, commit, path }) });

/** Both sides are read-only: neither is in the user's checkout. */
export async function showDiff(
  projects: Projects,
  project: Project,
  { title, from, to, only }: { title: string; from: string; to: string; only?: string[] },
): Promise<void> {
  const { root } = project.repository;
  const [paths, before, after] = await Promise.all([
    only ?? changedPaths(root, from, to),
    listTree(root, from),
    listTree(root, to),
  ]);
  if (paths.length === 0) throw badInput('It changes no file.');
  const resources = paths.map((path) => {
    const uri = projects.uriOf(project, path);
    const at = (commit: string) => versionOf(projects, project, commit, path);
    return [uri, before.has(path) ? at(from) : undefined, after.has(path) ? at(to) : undefined];
  });
  const [, left, right] = resources[0] ?? [];
  if (only?.length === 1 && left && right) {
    // The panel that asked for it stays in view.
    const { One, Two } = vscode.ViewColumn;
    const viewColumn = vscode.window.tabGroups.activeTabGroup.viewColumn === One ? Two : One;
    return vscode.commands.executeCommand('vscode.diff', left, right, title, { viewColumn });
  }
  await vscode.commands.executeCommand('vscode.changes', shorten(title, 40), resources);
}
