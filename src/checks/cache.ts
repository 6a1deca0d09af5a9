import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { z } from 'zod';
import { parseJson, readIfThere } from './runners/reader';

// What a run depends on outside the tree, such as installed tools, cannot all be part of its key.
const KEPT_MILLISECONDS = 24 * 60 * 60_000;

/** Values kept on disk for a day. Only the holder of the repository's lock uses it. */
export class Cache<Value> {
  constructor(
    private readonly folder: string,
    private readonly schema: z.ZodType<Value>,
  ) {}

  async get(key: unknown): Promise<Value | undefined> {
    const file = this.fileOf(key);
    return (await isFresh(file)) ? this.schema.safeParse(parseJson(await readIfThere(file))).data : undefined;
  }

  async set(key: unknown, value: Value): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    for (const name of await readdir(this.folder)) {
      if (!(await isFresh(path.join(this.folder, name))))
        await rm(path.join(this.folder, name), { force: true });
    }
    await writeFile(this.fileOf(key), JSON.stringify(value));
  }

  private fileOf(key: unknown): string {
    return path.join(
      this.folder,
      `${createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 32)}.json`,
    );
  }
}

const isFresh = (file: string) =>
  stat(file).then(
    ({ mtimeMs }) => Date.now() - mtimeMs < KEPT_MILLISECONDS,
    () => false,
  );
