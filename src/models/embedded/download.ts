import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rm, stat, statfs } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { InstallOptions } from '../../domain/catalog';
import { failure } from '../../domain/problem';
import { withLock } from '../../platform/lock';
import { renameWhenFree } from '../../platform/rename';
import { connectionFailure } from '../http';
import { getFile, unreachableHub, type HubFile } from './hub';

const SILENCE_MILLISECONDS = 300_000;
const PROGRESS_MILLISECONDS = 200;

export const totalBytes = (files: HubFile[]) => files.reduce((sum, file) => sum + file.bytes, 0);

const sizeOf = (file: string) =>
  stat(file).then(
    ({ size }) => size,
    () => 0,
  );

/** Runs `work` while no other process writes to the folder, waiting for one that does. */
export async function whileLocked(
  folder: string,
  { signal, onProgress }: InstallOptions,
  work: () => Promise<void>,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  await withLock(`${folder}.lock`, signal, work, () =>
    onProgress({ label: 'Waiting for the same download in another window', done: 0, total: 1 }),
  );
}

/** Each file gets its own name in the folder only once it is whole and its hash is right. */
export async function download(files: HubFile[], folder: string, label: string, options: InstallOptions) {
  await mkdir(folder, { recursive: true });
  const total = totalBytes(files);
  let finished = 0;
  let reportedAt = 0;
  const report = (bytes: number) => {
    if (Date.now() - reportedAt < PROGRESS_MILLISECONDS) return;
    reportedAt = Date.now();
    options.onProgress({ label, done: finished + bytes, total });
  };
  for (const file of files) {
    const target = path.join(folder, path.basename(file.path));
    if (!existsSync(target)) await downloadFile(file, target, options.signal, report);
    finished += file.bytes;
  }
  options.onProgress({ label, done: total, total });
}

async function downloadFile(
  file: HubFile,
  target: string,
  signal: AbortSignal,
  report: (bytes: number) => void,
) {
  const partial = `${target}.${file.hash.slice(0, 12)}.part`;
  let have = await sizeOf(partial);
  await needSpace(path.dirname(target), file.bytes - have);
  while (have < file.bytes) {
    const before = have;
    try {
      await append(file, partial, have, signal, report);
      break;
    } catch (error) {
      signal.throwIfAborted();
      have = await sizeOf(partial);
      // A dropped connection is taken up again for as long as each try gets further.
      if (have <= before || !connectionFailure(error)) throw unreachableHub(error);
    }
  }
  if ((await hashOf(partial, file, signal)) !== file.hash) {
    await rm(partial);
    throw failure(`${file.path} of ${file.repository} arrived damaged and was removed. Retry the download.`);
  }
  await renameWhenFree(partial, target);
}

async function append(
  file: HubFile,
  partial: string,
  from: number,
  signal: AbortSignal,
  report: (bytes: number) => void,
) {
  const silent = new AbortController();
  const silence = setTimeout(() => silent.abort(new DOMException('', 'TimeoutError')), SILENCE_MILLISECONDS);
  try {
    const response = await getFile(file, from, AbortSignal.any([signal, silent.signal]));
    const resumed = response.status === 206;
    let bytes = resumed ? from : 0;
    async function* counted() {
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        silence.refresh();
        report((bytes += chunk.length));
        yield chunk;
        if (bytes > file.bytes) return;
      }
    }
    await pipeline(counted, createWriteStream(partial, { flags: resumed ? 'a' : 'w' }));
  } finally {
    clearTimeout(silence);
  }
}

async function hashOf(saved: string, file: HubFile, signal: AbortSignal): Promise<string> {
  const hash =
    file.hash.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${file.bytes}\0`);
  for await (const chunk of createReadStream(saved, { signal, highWaterMark: 2 ** 20 }))
    hash.update(chunk as Buffer);
  return hash.digest('hex');
}

export async function needSpace(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize < bytes)
    throw failure(
      `The download needs ${(bytes / 1e9).toFixed(1)} GB in ${folder}, which has less. Free some space, or set FIXWRIGHT_HOME to another disk.`,
    );
}
