import { lstat, rename } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const WAITS_MILLISECONDS = [10, 50, 100, 250, 500, 1000, 2000];
const IN_USE = /^(EPERM|EACCES|EBUSY)$/;

const writtenAt = async (file: string) => (await lstat(file).catch(() => undefined))?.mtimeMs;

/** Windows refuses a rename while a virus scanner or `git status` has either file open, so there this waits a little. */
export async function renameWhenFree(from: string, to: string): Promise<void> {
  if (process.platform !== 'win32') return rename(from, to);
  const before = await writtenAt(to);
  for (const wait of WAITS_MILLISECONDS) {
    try {
      await rename(from, to);
      return;
    } catch (error) {
      if (!IN_USE.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await sleep(wait);
      // An editor had it open to save it, and that must not be lost.
      if ((await writtenAt(to)) !== before) throw error;
    }
  }
  await rename(from, to);
}
