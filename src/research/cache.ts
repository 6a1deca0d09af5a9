import { createHash } from 'node:crypto';
import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { redact } from '../domain/redact';
import { namesIn } from './libraries/folders';
import type { SourcePage } from './summary';

const TTL_MILLISECONDS = 24 * 60 * 60 * 1000;

const Pages = z.array(
  z.object({
    title: z.string(),
    url: z.string().optional(),
    text: z.string(),
    chosen: z.boolean().optional(),
  }),
);

const isFresh = async (file: string) => Date.now() - (await stat(file)).mtimeMs < TTL_MILLISECONDS;

async function store(file: string, pages: SourcePage[]): Promise<void> {
  const folder = path.dirname(file);
  await mkdir(folder, { recursive: true });
  const safe = pages.map((page) => ({ ...page, title: redact(page.title), text: redact(page.text) }));
  await writeFile(file, JSON.stringify(safe));
  for (const other of (await namesIn(folder)).map((name) => path.join(folder, name)))
    if (!(await isFresh(other))) await rm(other, { force: true });
}

/** What `load` gave for this key within the last day. A cache that cannot be read or written is done without. */
export async function cached(
  folder: string,
  key: string,
  load: () => Promise<SourcePage[]>,
): Promise<SourcePage[]> {
  const file = path.join(folder, `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.json`);
  const read = async () =>
    (await isFresh(file)) ? Pages.parse(JSON.parse(await readFile(file, 'utf8'))) : undefined;
  const known = await read().catch(() => undefined);
  if (known) return known;
  const pages = await load();
  await store(file, pages).catch(() => undefined);
  return pages;
}
