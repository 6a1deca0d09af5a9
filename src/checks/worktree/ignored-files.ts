import { constants, existsSync, statSync } from 'node:fs';
import { cp, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { gitFields } from '../../git/run';
import { digest } from '../build/tree-keys';
import { removeFiles, statOf } from '../build/written-files';
import { parseJson, readIfThere } from '../runners/reader';
import { folderOf, upFrom } from '../tree';
import { SCRATCH, type CommandContext } from './commands';
import { generatedFiles } from './generated-files';

/** For each copy, marks of the checkout's file and of the worktree's as they were when it was made. */
const Marks = z.record(z.string(), z.tuple([z.string(), z.string()])).catch({});

/** A copy is older than any source, so that a build does not take it for up to date. */
const LONG_AGO = new Date('2000-01-01');

function markOf(file: string): string {
  const stats = statOf(file) && statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

async function listedFiles({ checks, checkout }: CommandContext): Promise<string[]> {
  if (checks.copy.length === 0) return [];
  const patterns = checks.copy.flatMap((name) => [`:(glob)${name}`, `:(glob)${name.replace(/\/$/, '')}/**`]);
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...patterns];
  // In node_modules, a copy would be written through a link into the user's own.
  return (await gitFields(checkout, listing)).filter((file) => !file.split('/').includes('node_modules'));
}

/** The worktree's copies of the checkout's ignored files: those that the user listed, and generated ones. */
export class IgnoredFiles {
  files: ReadonlySet<string> = new Set();
  /** Changes when one of the checkout's does. */
  mark = '';
  private marks: z.infer<typeof Marks> = {};
  private readonly marksFile: string;

  constructor(private readonly setting: CommandContext) {
    this.marksFile = path.join(setting.root, SCRATCH, 'copies.json');
  }

  /** Looks at the checkout, and removes the copies of what it no longer has. */
  async choose(commit: string, paths: ReadonlySet<string>): Promise<void> {
    const { checkout, root } = this.setting;
    const files = [
      ...(await listedFiles(this.setting)),
      ...(await generatedFiles(this.setting, commit, paths)),
    ];
    this.files = new Set(files);
    this.mark =
      files.length > 0 ? digest(files.map((file) => [file, markOf(path.join(checkout, file))])) : '';
    const marks = Object.entries(Marks.parse(parseJson(await readIfThere(this.marksFile))));
    await removeFiles(
      root,
      marks.map(([file]) => file).filter((file) => !this.files.has(file) && !paths.has(file)),
    );
    this.marks = Object.fromEntries(marks.filter(([file]) => this.files.has(file)));
    if (marks.length > 0) await this.save();
  }

  /** Copies those that are missing or differ, and that `mayWrite` allows. */
  async copy(mayWrite: (file: string) => boolean): Promise<void> {
    const { checkout, root } = this.setting;
    const now = (file: string): [string, string] => [
      markOf(path.join(checkout, file)),
      markOf(path.join(root, file)),
    ];
    // A link that git tracks could lead out of the worktree.
    const hasPlainWay = (file: string) =>
      upFrom(folderOf(file)).every((folder) => statOf(path.join(root, folder))?.isDirectory() !== false);
    const due = [...this.files].filter(
      (file) =>
        mayWrite(file) &&
        now(file).join() !== this.marks[file]?.join() &&
        existsSync(path.join(checkout, file)) &&
        hasPlainWay(file),
    );
    for (const file of due) {
      await rm(path.join(root, file), { force: true, recursive: true });
      const options = { dereference: true, recursive: true, mode: constants.COPYFILE_FICLONE };
      await cp(path.join(checkout, file), path.join(root, file), options);
      await utimes(path.join(root, file), LONG_AGO, LONG_AGO);
      this.marks[file] = now(file);
    }
    if (due.length > 0) await this.save();
  }

  /** Those that the worktree ignores too. Any other would be taken for a part of the change. */
  async ignoredHere(): Promise<Set<string>> {
    if (this.files.size === 0) return new Set();
    const options = { input: [...this.files].map((file) => `${file}\0`).join(''), accept: [1, 128] };
    return new Set(await gitFields(this.setting.root, ['check-ignore', '-z', '--stdin'], options));
  }

  private save(): Promise<void> {
    return writeFile(this.marksFile, JSON.stringify(this.marks));
  }
}
