import { truncateSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Database } from './sqlite';

const RETRY_MILLISECONDS = 50;

/**
 * Runs `work` while no other process does under the same file. The lock is SQLite's, so the system frees it
 * the moment its holder dies, and a busy holder never looks stale.
 */
export async function withLock<Result>(
  file: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Result> | Result,
  onWaiting?: () => void,
): Promise<Result> {
  const lock = new Database(file);
  try {
    lock.exec('PRAGMA busy_timeout = 0');
    for (let tries = 0; !tryToTake(lock, file); tries++) {
      if (tries === 0) onWaiting?.();
      await setTimeout(RETRY_MILLISECONDS);
      signal?.throwIfAborted();
    }
    try {
      return await work();
    } finally {
      lock.exec('ROLLBACK');
    }
  } finally {
    lock.close();
  }
}

function tryToTake(lock: Database, file: string): boolean {
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    // Nothing is ever written to the file, so whatever it holds is damage.
    if (/not a database|malformed/.test(String(error))) truncateSync(file);
    else if (!/is locked/.test(String(error))) throw error;
    return false;
  }
}
