import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { z } from 'zod';
import { badInput, failure, ProblemError, problemOf } from '../domain/problem';
import { bundlePath } from './folders';

export type SqlValue = string | number | bigint | Uint8Array | null;

interface Driver {
  exec(sql: string): void;
  prepare(sql: string): {
    run(...values: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
    all(...values: unknown[]): unknown[];
  };
  close(): void;
}

// Node's own SQLite has full-text search from 22.16; before that libsql stands in.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
const hasOwnSqlite = major >= 24 || (major === 22 && minor >= 16);

function openDriver(file: string): Driver {
  const load = createRequire(bundlePath('cli.js'));
  if (!hasOwnSqlite) return new (load('libsql') as new (file: string) => Driver)(file);
  // Loading it prints an "experimental" warning that users can do nothing about.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return new (load('node:sqlite') as { DatabaseSync: new (file: string) => Driver }).DatabaseSync(file);
  } finally {
    process.emitWarning = emitWarning;
  }
}

// libsql reads a lone null or buffer as named parameters, so it gets them in one array.
const bind = (values: SqlValue[]): unknown[] => (hasOwnSqlite ? values : [values]);

/** A SQLite file that several processes may share. Rows come back unchecked: parse them. */
export class Database {
  private readonly driver: Driver;
  private readonly statements = new Map<string, ReturnType<Driver['prepare']>>();
  private inTransaction = false;

  constructor(file: string) {
    mkdirSync(path.dirname(file), { recursive: true });
    this.driver = openDriver(file);
    this.driver.exec('PRAGMA busy_timeout = 10000; PRAGMA foreign_keys = ON');
  }

  exec(sql: string): void {
    this.driver.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; id: number } {
    const result = this.statement(sql).run(...bind(values));
    return { changes: Number(result.changes), id: Number(result.lastInsertRowid) };
  }

  all(sql: string, ...values: SqlValue[]): unknown[] {
    return this.statement(sql).all(...bind(values));
  }

  /** Takes the write lock at once, so what `work` reads still holds when it writes. Nested calls join. */
  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work();
    this.exec('BEGIN IMMEDIATE');
    this.inTransaction = true;
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    } finally {
      this.inTransaction = false;
    }
  }

  close(): void {
    this.driver.close();
  }

  private rollBack(): void {
    try {
      this.exec('ROLLBACK');
    } catch {
      // SQLite has already rolled back after a full disk; the first error is the one to report.
    }
  }

  private statement(sql: string) {
    const statement = this.statements.get(sql) ?? this.driver.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

/** A kind of file that holds the user's data, and so outlives a release. */
export interface Format {
  /** What messages call it. */
  name: string;
  /** Each entry takes a file from the version at its index to the next. Released entries never change. */
  migrations: string[];
  /** Runs under the write lock before an older release's file is changed, and may throw. */
  beforeUpgrade?(database: Database): void;
}

const Version = z.tuple([z.object({ user_version: z.number() })]);

function migrate(database: Database, format: Format): void {
  const { name, migrations } = format;
  const version = () => {
    const [{ user_version: found }] = Version.parse(database.all('PRAGMA user_version'));
    if (found <= migrations.length) return found;
    throw badInput(`A newer Fixwright has written this ${name}. Update Fixwright to open it.`);
  };
  const isCurrent = version() === migrations.length;
  try {
    database.exec('PRAGMA journal_mode = WAL');
  } catch (error) {
    // Of two processes that make the file at once, one is refused without a wait. The other sets the mode for both.
    if (!String(error).includes('database is locked')) throw error;
  }
  if (isCurrent) return;
  database.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    const from = version();
    if (from > 0 && from < migrations.length) format.beforeUpgrade?.(database);
    for (const migration of migrations.slice(from)) database.exec(migration);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}

/** Opens a file in this release's format. One from a newer release is refused untouched. */
export function openDatabase(file: string, format: Format): Database {
  let database: Database | undefined;
  try {
    database = new Database(file);
    migrate(database, format);
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof ProblemError) throw error;
    const { message } = problemOf(error);
    const remedy = /not a database|malformed/.test(message)
      ? 'The file is damaged. Restore it from a backup, or move it away with its -wal and -shm files to start an empty one.'
      : 'Check the disk space and permissions there, or set FIXWRIGHT_HOME to another folder.';
    throw failure(`The ${format.name} at ${file} could not be opened: ${message}. ${remedy}`);
  }
}
