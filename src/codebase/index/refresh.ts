import { grammarOf } from '../../../grammars/grammars';
import type { Analysis } from './analyse';
import { analyseAll } from './pool';
import { isWithin, scan, type Seen } from './scan';
import { MOST_FILES } from './skip';
import type { IndexEntry, Write } from './store';

export interface Refresh {
  root: string;
  /** The folders that are indexed; the empty name stands for the repository. */
  folders: string[];
  /** Where something may have changed, likewise. */
  places: string[];
  entries: ReadonlyMap<string, IndexEntry>;
  signal: AbortSignal;
  write(writes: Write[], removed: string[]): void;
  onProgress(done: number, total: number): void;
}

const FILES_IN_A_WRITE = 100;
const OVER_LIMIT = `over the limit of ${String(MOST_FILES / 1000)},000 files; choose folders to index`;

/** Brings the entries in line with the disk. What was done before a cancel is kept. */
export async function refresh(job: Refresh): Promise<void> {
  const { root, folders, places, entries, signal } = job;
  const isWhole = places.includes('');
  const seen = await scan(root, isWhole ? folders : places, (path) => !isWhole && entries.has(path));
  for (const path of seen.keys()) if (!isWithin(path, folders)) seen.delete(path);
  signal.throwIfAborted();

  const removed = [];
  let elsewhere = 0;
  for (const { path, reason } of entries.values()) {
    if (seen.has(path)) continue;
    if (isWithin(path, places)) removed.push(path);
    else if (!reason) elsewhere++;
  }
  keepWithinLimit(seen, MOST_FILES - elsewhere);

  const writes: Write[] = [];
  const stale = [];
  for (const [path, { bytes, stamp, reason }] of seen) {
    const known = entries.get(path);
    if (reason) {
      if (known?.reason !== reason) writes.push({ entry: { path, stamp, hash: '', reason, chunks: 0 } });
    } else if (stamp === '' || stamp !== known?.stamp) {
      stale.push({ request: { root, path, known: known?.hash }, bytes, stamp, known });
    }
  }
  if (writes.length + removed.length > 0) job.write(writes.splice(0), removed);

  let done = 0;
  if (stale.length > 0) job.onProgress(done, stale.length);
  try {
    await analyseAll(stale, signal, ({ request, stamp, known }, analysis) => {
      writes.push(
        writeOf({ hash: '', reason: null, chunks: 0, ...known, path: request.path, stamp }, analysis),
      );
      if (writes.length >= FILES_IN_A_WRITE) job.write(writes.splice(0), []);
      job.onProgress(++done, stale.length);
    });
  } finally {
    if (writes.length > 0) job.write(writes, []);
  }
}

/** Past the limit, code is kept before other text. */
export function keepWithinLimit(seen: Map<string, Seen>, room: number): void {
  if (seen.size <= room) return;
  const indexable = [...seen.keys()].filter((path) => !seen.get(path)?.reason).sort();
  const ranked = [...indexable.filter(grammarOf), ...indexable.filter((path) => !grammarOf(path))];
  for (const path of ranked.slice(Math.max(room, 0)))
    seen.set(path, { bytes: 0, stamp: '', reason: OVER_LIMIT });
}

function writeOf(entry: IndexEntry, analysis: Analysis): Write {
  switch (analysis.result) {
    case 'same':
      return { entry };
    case 'unreadable':
      return { entry: { ...entry, stamp: '', hash: '', reason: analysis.reason, chunks: 0 } };
    case 'skipped':
      return { entry: { ...entry, hash: analysis.hash, reason: analysis.reason, chunks: 0 } };
    case 'indexed':
      return {
        entry: { ...entry, hash: analysis.hash, reason: null, chunks: analysis.chunks },
        stored: analysis,
      };
  }
}
