import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { bundlePath } from '../../platform/folders';
import { Database } from '../../platform/sqlite';
import { WORKER_BUNDLE } from './pool';
import { digest, FileRecord } from './record';

/** What the index remembers of a path: how it looked on disk, and whether it is indexed or why not. */
export const IndexEntry = z.object({
  path: z.string(),
  stamp: z.string(),
  hash: z.string(),
  reason: z.string().nullable(),
  chunks: z.int(),
});
export type IndexEntry = z.infer<typeof IndexEntry>;

export interface Write {
  entry: IndexEntry;
  /** Absent for a skipped file, and for one whose content is as before. */
  stored?: { record: Uint8Array; checksum: string };
}

const State = z.tuple([z.object({ version: z.string(), generation: z.string() })]);
const Bytes = z.union([
  z.instanceof(Uint8Array),
  z.instanceof(ArrayBuffer).transform((b) => new Uint8Array(b)),
]);
const Stored = z.tuple([z.object({ checksum: z.string(), record: Bytes })]);

const SCHEMA = `
  PRAGMA page_size = 8192;
  PRAGMA auto_vacuum = FULL;
  BEGIN;
  CREATE TABLE state (version TEXT NOT NULL, generation TEXT NOT NULL);
  CREATE TABLE entries (
    path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL, reason TEXT, chunks INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE records (path TEXT PRIMARY KEY, checksum TEXT NOT NULL, record BLOB NOT NULL);
  COMMIT`;

// The code that makes records is their version, so no change to a query or to stemming can be forgotten.
let version: string | undefined;
const currentVersion = () => (version ??= digest(SCHEMA + readFileSync(bundlePath(WORKER_BUNDLE), 'utf8')));

class UnusableIndex extends Error {}

/** Whether the error means that the file is damaged or from another version, so that rebuilding fixes it. */
export const isUnusable = (error: unknown) =>
  error instanceof UnusableIndex ||
  error instanceof z.ZodError ||
  /malformed|not a database|no such (table|column)|file format/.test(String(error));

export function removeStore(file: string): void {
  for (const suffix of ['', '-journal']) rmSync(file + suffix, { force: true, maxRetries: 5 });
}

/** Words and graph on disk. Open it only while holding the index's lock. */
export class IndexStore {
  private readonly database: Database;

  constructor(file: string) {
    this.database = new Database(file);
  }

  /** A value that every write changes. */
  open(): string {
    // A cache need not survive a power cut: damage is noticed, and fixed by rebuilding.
    this.database.exec('PRAGMA synchronous = OFF');
    if (this.database.all('SELECT name FROM sqlite_master').length === 0) {
      this.database.exec(SCHEMA);
      this.database.run('INSERT INTO state VALUES (?, ?)', currentVersion(), randomUUID());
    }
    const [state] = State.parse(this.database.all('SELECT version, generation FROM state'));
    if (state.version !== currentVersion()) throw new UnusableIndex('The index is from another version.');
    return state.generation;
  }

  entries(): IndexEntry[] {
    return z.array(IndexEntry).parse(this.database.all('SELECT * FROM entries'));
  }

  record({ path, hash }: IndexEntry): FileRecord {
    const rows = this.database.all('SELECT checksum, record FROM records WHERE path = ?', path);
    const [{ checksum, record }] = Stored.parse(rows);
    if (digest(record) !== checksum) throw new UnusableIndex(`The index's record of ${path} is damaged.`);
    return new FileRecord(path, hash, record);
  }

  /** Returns the new generation. */
  write(writes: Write[], removed: string[]): string {
    const { database } = this;
    const generation = randomUUID();
    database.transaction(() => {
      for (const path of removed) {
        database.run('DELETE FROM entries WHERE path = ?', path);
        database.run('DELETE FROM records WHERE path = ?', path);
      }
      for (const { entry, stored } of writes) {
        const { path, stamp, hash, reason, chunks } = entry;
        database.run('REPLACE INTO entries VALUES (?, ?, ?, ?, ?)', path, stamp, hash, reason, chunks);
        if (stored)
          database.run('REPLACE INTO records VALUES (?, ?, ?)', path, stored.checksum, stored.record);
        else if (reason) database.run('DELETE FROM records WHERE path = ?', path);
      }
      database.run('UPDATE state SET generation = ?', generation);
    });
    return generation;
  }

  close(): void {
    this.database.close();
  }
}
