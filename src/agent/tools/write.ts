import { z } from 'zod';
import type { ToolResult } from '../../domain/conversation';
import { isSecretFile } from '../../domain/redact';
import { counted } from '../../domain/text';
import { EditError } from '../../edits/edit-error';
import type { Outliner } from '../../edits/syntax';
import { deleteFile, editFile, moveFile, writeWhole } from '../../edits/tool-edits';
import { git } from '../../git/run';
import { listTree } from '../../git/trees';
import { defineTool, type Tool } from '../tool';
import type { Workspace } from '../workspace';
import { pathInside, realPathOf } from './files';

export interface Writer {
  workspace: Workspace;
  outline: Outliner;
  /** Throws an `EditError` for a path that the step may not write. */
  check(path: string): void;
  /** Called with the written paths. It may return a remark for the model. */
  remarkOn(paths: string[]): string | undefined;
  onEdit?(isApplied: boolean): void;
}

async function writable({ workspace: { folder, start } }: Writer, raw: string): Promise<string> {
  const path = await realPathOf(folder, pathInside(raw));
  if (isSecretFile(path)) throw new EditError(`${path} may hold secrets, so it cannot be changed.`);
  if ((await listTree(folder, start)).has(path)) return path;
  if (await git(folder, ['check-ignore', '-z', '--stdin'], { input: `${path}\0`, accept: [1] }))
    throw new EditError(
      `git ignores ${path}, so it cannot be part of the change.`,
      'Change its source instead.',
    );
  return path;
}

export function writeTools(writer: Writer): Tool[] {
  const { workspace, outline } = writer;
  const place = { root: workspace.folder, outline };
  async function change(raw: string[], work: (...paths: string[]) => Promise<string>): Promise<ToolResult> {
    const paths = await Promise.all(raw.map((one) => writable(writer, one)));
    for (const path of paths) writer.check(path);
    const done = await work(...paths).catch((error: unknown) => {
      writer.onEdit?.(false);
      throw error;
    });
    writer.onEdit?.(true);
    const diff = await workspace.record(paths);
    return {
      text: [diff ? done : 'The file already held that.', writer.remarkOn(paths)].filter(Boolean).join(' '),
      diff,
    };
  }

  return [
    defineTool({
      name: 'edit',
      description: 'Replaces the exact text `old` in a file. It must occur once, unless `all` is set.',
      input: z.object({ path: z.string(), old: z.string(), new: z.string(), all: z.boolean().optional() }),
      title: ({ path }) => `Edit ${path}`,
      run: ({ path: raw, ...substitution }) =>
        change([raw], async (path) => {
          const { count, line } = await editFile(place, path, substitution);
          return count > 1
            ? `Replaced ${counted(count, 'place')} in ${path}.`
            : `Edited ${path} at line ${line}.`;
        }),
    }),
    defineTool({
      name: 'write',
      description: 'Creates a file, or replaces all its text.',
      input: z.object({ path: z.string(), content: z.string() }),
      title: ({ path }) => `Write ${path}`,
      run: ({ path: raw, content }) =>
        change([raw], (path) => writeWhole(place, path, content).then(() => `Wrote ${path}.`)),
    }),
    defineTool({
      name: 'move',
      description: 'Renames a file.',
      input: z.object({ path: z.string(), to: z.string() }),
      title: ({ path, to }) => `Move ${path} to ${to}`,
      run: ({ path: raw, to: target }) =>
        change([raw, target], (path, to) => moveFile(place, path, to).then(() => `Moved ${path} to ${to}.`)),
    }),
    defineTool({
      name: 'delete',
      description: 'Deletes a file.',
      input: z.object({ path: z.string() }),
      title: ({ path }) => `Delete ${path}`,
      run: ({ path: raw }) => change([raw], (path) => deleteFile(place, path).then(() => `Deleted ${path}.`)),
    }),
  ];
}
