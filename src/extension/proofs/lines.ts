import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { lineMap, linesIn } from '../../domain/hunks/line-map';
import { listTree, readFiles } from '../../git/trees';
import { openDocument } from '../hunks/proposals';
import type { Projects } from '../projects';

/** A proof's lines are those of `tree`, in its change from `base`. */
export interface ProvenRange {
  project: Project;
  base: string;
  tree: string;
}

/** The user's version of a proven file, saved or not. */
export interface PlacedFile {
  uri: vscode.Uri;
  lines: string[];
  isDirty: boolean;
  lineOf(provenLine: number): number | undefined;
}

const linesOfBytes = (bytes: Uint8Array | undefined) => linesIn(new TextDecoder().decode(bytes));

/** By path. It lacks the files that the user does not have, and all if git does not have the tree. */
export async function placeFiles(
  projects: Projects,
  { project, base, tree }: ProvenRange,
  paths: string[],
): Promise<Map<string, PlacedFile>> {
  const { root } = project.repository;
  const placed = new Map<string, PlacedFile>();
  // Asked first, because a read would remember the files of a missing tree as absent.
  if (paths.length === 0 || !(await listTree(root, tree).catch(() => undefined))) return placed;
  const [before, proven] = await Promise.all([readFiles(root, base, paths), readFiles(root, tree, paths)]);
  for (const [path, bytes] of proven) {
    const uri = projects.uriOf(project, path);
    const saved = await vscode.workspace.fs.readFile(uri).then(undefined, () => undefined);
    if (!(saved instanceof Uint8Array)) continue;
    const document = openDocument(uri);
    const now = document ? linesIn(document.getText()) : linesOfBytes(saved);
    const lineOf = lineMap({ base: linesOfBytes(before.get(path)), proven: linesOfBytes(bytes), now });
    placed.set(path, { uri, lines: now, isDirty: document?.isDirty ?? false, lineOf });
  }
  return placed;
}
