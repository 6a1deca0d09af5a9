import { statSync } from 'node:fs';
import { mkdir, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { parseJson, readIfThere } from '../runners/reader';
import { remove } from '../worktree/links';
import { copyOne, WrittenFile } from './written-files';

/** The base, the base with the new tests, the change, and the change with the old tests. */
const KEPT_TREES = 4;

/** What builds wrote for the latest trees. Files are kept under numbers, so that no tool takes them for code. */
export class KeptOutputs {
  constructor(
    private readonly root: string,
    private readonly folder: string,
  ) {}

  async keep(build: string, key: string, files: WrittenFile[]): Promise<void> {
    const place = path.join(this.folder, build, key);
    await remove(place);
    await mkdir(place, { recursive: true });
    for (const [index, { path: file, state }] of files.entries())
      if (state !== 'deleted') await copyOne(path.join(this.root, file), path.join(place, String(index)));
    await writeFile(path.join(place, 'list'), JSON.stringify(files));

    const places = (await readdir(path.dirname(place))).map((name) => path.join(this.folder, build, name));
    places.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    for (const old of places.slice(KEPT_TREES)) await remove(old);
  }

  async list(build: string, key: string): Promise<WrittenFile[] | undefined> {
    const text = await readIfThere(path.join(this.folder, build, key, 'list'));
    return z.array(WrittenFile).safeParse(parseJson(text)).data;
  }

  /** Writes those of the listed files that are wanted back to the worktree. */
  async restore(
    build: string,
    key: string,
    files: WrittenFile[],
    isWanted: (file: WrittenFile) => boolean,
  ): Promise<void> {
    const place = path.join(this.folder, build, key);
    await utimes(place, new Date(), new Date());
    for (const [index, file] of files.entries()) {
      if (!isWanted(file)) continue;
      if (file.state === 'deleted') await rm(path.join(this.root, file.path), { force: true });
      else await copyOne(path.join(place, String(index)), path.join(this.root, file.path));
    }
  }
}
